//! Requests of a 2D game in the xy plane.

use serde_json::{Value, json};

use super::proto::InterceptRequest;
use super::{message, to_json};

/// Deep enough that nothing in the plane can tell a cuboid from a rectangle.
const DEPTH: f64 = 5.0;

/// Shows `change` every field, the innermost first.
fn changed(request: &InterceptRequest, mut change: impl FnMut(&str, &mut Value)) -> InterceptRequest {
    fn visit(value: &mut Value, change: &mut dyn FnMut(&str, &mut Value)) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| visit(item, change)),
            Value::Object(fields) => fields.iter_mut().for_each(|(name, field)| {
                visit(field, change);
                change(name, field);
            }),
            _ => {}
        }
    }
    let mut json = to_json(request);
    visit(&mut json, &mut change);
    message(json)
}

/// With everything in the plane, and every turn about its normal. Its cuboids are then what a 2D engine's
/// rectangles are, so this is the request to give the simulator.
pub fn flattened(request: &InterceptRequest) -> InterceptRequest {
    changed(request, |name, field| match name {
        "position" | "center" | "start" | "end" => field["z"] = json!(0),
        "axis" => *field = json!({"z": 1}),
        "curve" => *field = json!(0),
        "obstacles" => {
            field.as_array_mut().unwrap().retain(|obstacle| obstacle["half_space"]["normal"]["z"].is_null());
        }
        "cuboid" => {
            let part = |name: &str| field["rotation"][name].as_f64().unwrap_or(0.0);
            let sine = (1.0 - part("w").powi(2)).max(0.0).sqrt().copysign(part("y") + part("z"));
            field["rotation"] = json!({"z": sine, "w": part("w")});
            field["half_extents"]["z"] = json!(DEPTH);
        }
        _ => {}
    })
}

/// As a game that leaves z out would send it, if it has a cuboid to show that by.
pub fn with_no_thickness(request: &InterceptRequest) -> Option<InterceptRequest> {
    let mut has_cuboid = false;
    let thin = changed(request, |name, field| {
        if name == "half_extents" {
            (field["z"], has_cuboid) = (json!(0), true);
        }
    });
    has_cuboid.then_some(thin)
}

/// As a game that gives its normal might send it: with cuboids on layers, off the plane.
pub fn with_normal(request: &InterceptRequest, layer: f64) -> InterceptRequest {
    let layered = changed(request, |name, field| {
        if name == "cuboid" {
            (field["center"]["z"], field["half_extents"]["z"]) = (json!(layer), json!(0.1));
        }
    });
    InterceptRequest { plane_normal: Some(message(json!({"z": -2}))), ..layered }
}
