//! Levels as modelling tools export them.

use std::fs;

use base64::Engine;
use serde_json::{Value, json};
use support::proto::{InterceptRequest, Outcome};
use support::server::Server;
use support::{merged, message};
use tempfile::TempDir;

use crate::cli::run;

/// An L-shaped wall at x = 5: y and z from 0 to 4, less the quarter in which both are above 2.
const OUTLINE: [[f32; 2]; 6] = [[4.0, 2.0], [2.0, 2.0], [2.0, 4.0], [0.0, 4.0], [0.0, 0.0], [4.0, 0.0]];
const TRIANGLES: [u16; 12] = [1, 2, 3, 1, 3, 4, 1, 4, 5, 1, 5, 0];
const FACES: &str = "f 2 3 4\nf 2 4 5\nf 2 5 6\nf 2 6 1\n";

fn vertices() -> String {
    OUTLINE.map(|[y, z]| format!("v 5.0 {y} {z}\n")).concat()
}

fn obj_files() -> Vec<(&'static str, Vec<u8>)> {
    let (vertices, plain) = (vertices(), vertices() + FACES);
    let looks = "mtllib C:\\missing\\\nusemtl none\nvt 0 0\nvn 1 0 0\ns off\nl 1 2\n";
    let objects = format!("o a\n{vertices}f -5 -4 -3 -2\no b\ng c\n{vertices}f -5 -2 -1 -6");
    let text_files = [
        ("plain.obj", plain.clone()),
        ("UPPER.OBJ", plain.clone()),
        ("dotted.v2.obj", plain.clone()),
        ("quads.obj", format!("{vertices}f 2 3 4 5\nf 2 5 6 1\n")),
        ("concave.obj", format!("{vertices}f 1 2 3 4 5 6\n")),
        (
            "textured.obj",
            format!("{looks}{vertices}f 2/1/1 3/1/1 4/1/1 5/1/1\nf 2//1 5//1 6//1\nf 2/1 6/1 1/1 # end\n"),
        ),
        ("objects.obj", objects),
        ("windows.obj", format!("\u{feff}{}", plain.replace('\n', "\r\n"))),
        ("mac.obj", plain.replace('\n', "\r")),
        ("spaced.obj", plain.replace(' ', " \t").replace('\n', " \n\n  ")),
        ("continued.obj", format!("{vertices}f 1 2 3 \\\n 4 5 6\n")),
        ("coloured.obj", vertices.replace('\n', " 0.5 0.5 0.5\n") + FACES),
        ("commas.obj", plain.replace("5.0", "5,0")),
        ("degenerate.obj", format!("{plain}v 5 8 0\nf 1 1 2\nf 3 3 3\nf 5 6 7\nf 5 6 7 6\n")),
    ];
    let mut files: Vec<_> = text_files.map(|(name, text)| (name, text.into_bytes())).into();
    files.push(("latin.obj", [b"# caf\xe9\n", plain.as_bytes()].concat()));
    files.push(("utf16.obj", format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect()));
    files
}

/// The wall at half size in the xy plane. Its nodes scale it, turn it and move it into place.
fn buffer() -> Vec<u8> {
    let positions = OUTLINE.iter().flat_map(|[y, z]| [z / 2.0, y / 2.0, 0.0]).flat_map(f32::to_le_bytes);
    positions.chain(TRIANGLES.into_iter().chain([1, 2, 3, 4, 5, 0]).flat_map(u16::to_le_bytes)).collect()
}

fn gltf(changes: Value) -> Value {
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(buffer()));
    let half = 0.5_f64.sqrt();
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"children": [1], "translation": [5, 0, 0], "rotation": [0, -half, 0, half]},
            {"mesh": 0, "scale": [2, 2, 2]},
            {"mesh": 0, "name": "in no scene", "translation": [3, 0, 0]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}, {"attributes": {"POSITION": 0}, "mode": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5123, "count": 12, "type": "SCALAR"},
            {"bufferView": 1, "byteOffset": 24, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 72}, {"buffer": 0, "byteOffset": 72, "byteLength": 36}],
        "buffers": [{"byteLength": 108, "uri": uri}],
    });
    merged(document, &changes)
}

fn glb() -> Vec<u8> {
    let mut json = gltf(json!({"buffers": [{"byteLength": 108}]})).to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let header = [&b"glTF"[..], &word(2), &word(28 + json.len() + 108)].concat();
    [&header[..], &word(json.len()), b"JSON", &json, &word(108), b"BIN\0", &buffer()].concat()
}

fn gltf_files() -> Vec<(&'static str, Vec<u8>)> {
    let text = |changes| gltf(changes).to_string().into_bytes();
    let matrix = [0, 0, 2, 0, 0, 2, 0, 0, -2, 0, 0, 0, 5, 0, 0, 1];
    let looks = json!({"extensionsRequired": ["KHR_texture_transform"], "images": [{"uri": "missing.png"}]});
    let primitives =
        json!([{"attributes": {"POSITION": 0, "_SURFACE": 2}, "indices": 1}, {"attributes": {"NORMAL": 0}}]);
    let crowded = json!({
        "scenes": [{"name": "empty"}, {"nodes": [0]}],
        "meshes": [{"primitives": primitives}],
        "animations": [{"channels": [{"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {}}}}]}],
        "materials": [{"extensions": {"ACME_gloss": {}}}],
        "extensionsRequired": ["ACME_gloss"],
    });
    // A second buffer, with a view and an accessor numbered after the first's.
    let with = |bytes: Vec<u8>, stride: u32, accessor: Value| {
        let (mut document, uri) =
            (gltf(json!({})), format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes)));
        document["buffers"].as_array_mut().unwrap().push(json!({"byteLength": bytes.len(), "uri": uri}));
        document["bufferViews"]
            .as_array_mut()
            .unwrap()
            .push(json!({"buffer": 1, "byteLength": bytes.len(), "byteStride": stride}));
        document["accessors"]
            .as_array_mut()
            .unwrap()
            .push(merged(json!({"bufferView": 2, "type": "VEC3"}), &accessor));
        document
    };
    let quantized = |accessor: Value, scale: f64| {
        let bytes =
            OUTLINE.iter().flat_map(|[y, z]| [z / 2.0, y / 2.0, 0.0, 0.0].map(|part| part as u8)).collect();
        let mut document = with(bytes, 4, merged(accessor, &json!({"count": 6})));
        document["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = 3.into();
        document["nodes"][1]["scale"] = json!([scale, scale, scale]);
        merged(document, &json!({"extensionsRequired": ["KHR_mesh_quantization"]}))
    };
    // Only the second instance is near, and only if it is placed within its node's scale.
    let places = [90.0, 0.0, 0.0, 1.0, 0.0, 0.0].into_iter().flat_map(f32::to_le_bytes).collect();
    let mut instanced = with(places, 12, json!({"componentType": 5126, "count": 2}));
    let extensions = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3}}});
    instanced["nodes"][1] =
        json!({"mesh": 0, "scale": [2, 2, 2], "translation": [-2, 0, 0], "extensions": extensions});
    let mut sparse = with((0..6).collect(), 0, json!({}));
    let changes =
        json!({"count": 6, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 0}});
    sparse["accessors"][0] = json!({"componentType": 5126, "count": 6, "type": "VEC3", "sparse": changes});
    vec![
        ("embedded.gltf", text(json!({}))),
        ("external.GLTF", text(json!({"buffers": [{"byteLength": 108, "uri": "the%20wall.bin"}]}))),
        ("matrix.gltf", text(json!({"nodes": [{"mesh": 0, "matrix": matrix}]}))),
        (
            "fan.gltf",
            text(
                json!({"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 2, "mode": 6}]}]}),
            ),
        ),
        ("looks.gltf", text(looks)),
        ("marked.gltf", format!("\u{feff}{:#}", gltf(json!({}))).replace('\n', "\r\n").into_bytes()),
        ("binary.glb", glb()),
        (
            "floats.gltf",
            gltf(json!({}))
                .to_string()
                .replace("\"count\":6", "\"count\":6.0")
                .replace("\"mesh\":0", "\"mesh\":0.0")
                .into(),
        ),
        ("crowded.gltf", text(crowded)),
        ("quantized.gltf", text(quantized(json!({"componentType": 5121}), 2.0))),
        ("normalized.gltf", text(quantized(json!({"componentType": 5120, "normalized": true}), 254.0))),
        ("instanced.gltf", text(instanced)),
        ("sparse.gltf", sparse.to_string().into()),
        // These are `embedded.gltf` as gltfpack and gltf-pipeline pack it.
        ("meshopt.glb", include_bytes!("../data/levels/meshopt.glb").into()),
        ("meshopt-floats.glb", include_bytes!("../data/levels/meshopt-floats.glb").into()),
        ("draco.glb", include_bytes!("../data/levels/draco.glb").into()),
    ]
}

fn folder_of(files: &[(&str, Vec<u8>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

fn beam(level: &str, from: f64, y: f64, z: f64) -> InterceptRequest {
    message(json!({
        "shooter": {"position": {"x": from, "y": y, "z": z}},
        "target": {"position": {"x": 10.0 - from, "y": y, "z": z}},
        "projectile": {"hitscan": true},
        "surroundings": {"level": level},
    }))
}

#[test]
fn one_mesh_saved_in_every_way_gives_the_same_answers() {
    let levels = [obj_files(), gltf_files()].concat();
    let others =
        [("the wall.bin", buffer()), ("notes.txt", b"f 1".into()), ("._plain.obj", vec![0, 5, 22, 7])];
    let folder = folder_of(&[&levels[..], &others].concat());
    fs::create_dir(folder.path().join("drafts.obj")).unwrap();
    fs::write(folder.path().join("drafts.obj/broken.obj"), "f 1").unwrap();
    let server = Server::with(&["--levels", folder.path().to_str().unwrap()]);

    let grid = || (-1..10).map(|step| 0.25 + f64::from(step) / 2.0);
    let lines: Vec<_> =
        [0.0, 10.0].iter().flat_map(|&x| grid().flat_map(move |y| grid().map(move |z| (x, y, z)))).collect();
    for (file, _) in &levels {
        let name = file.rsplit_once('.').unwrap().0;
        let requests: Vec<_> = lines.iter().map(|&(x, y, z)| beam(name, x, y, z)).collect();
        for (&(_, y, z), response) in lines.iter().zip(server.solve_all(&requests)) {
            let in_wall = y.min(z) > 0.0 && y.max(z) < 4.0 && y.min(z) < 2.0;
            let expected = if in_wall { (Outcome::Blocked, name) } else { (Outcome::Hit, "") };
            assert_eq!((response.outcome(), &*response.blocked_by), expected, "{file} at {y}, {z}");
        }
    }
    for name in
        ["plain.obj", "./plain", "drafts.obj/broken", "notes", folder.path().join("plain").to_str().unwrap()]
    {
        assert_eq!(
            server.call(beam(name, 0.0, 1.0, 1.0)).unwrap_err().code(),
            tonic::Code::NotFound,
            "{name}"
        );
    }
}

#[test]
fn a_broken_file_stops_the_start_and_is_named() {
    let obj = |rest: &str| (vertices() + rest).into_bytes();
    let text = |changes| gltf(changes).to_string().into_bytes();
    let primitive = |primitive: Value| text(json!({"meshes": [{"primitives": [primitive]}]}));
    let bad_draco = json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}});
    let mut overlong = gltf(json!({}));
    overlong["accessors"][0]["count"] = json!(600);
    for (name, bytes, cause) in [
        ("a.obj", obj("f 1 2 7"), "line 7: there is no vertex 7"),
        ("a.obj", obj("f 0 1 2"), "line 7: there is no vertex 0"),
        ("a.obj", obj("f 1 2"), "line 7: a face needs three"),
        ("a.obj", obj("v 1 2"), "line 7: a vertex needs three"),
        ("a.obj", obj("v 1 2 x"), "line 7: \"x\" is not a number"),
        ("a.obj", obj("v 1 2 nan"), "line 7: a vertex is not finite"),
        ("a.obj", obj(""), "no triangles"),
        ("a.gltf", b"{\n\"asset\":".into(), "line 2"),
        ("a.glb", glb()[..glb().len() - 20].into(), "length"),
        ("a.glb", [&b"glTF\x02\0\0\0"[..], &[0; 20]].concat(), ""),
        ("a.gltf", text(json!({"buffers": [{"byteLength": 108, "uri": "gone.bin"}]})), "gone.bin"),
        ("a.gltf", text(json!({"extensionsRequired": ["ACME_warp"]})), "requires the extension ACME_warp"),
        ("a.gltf", text(json!({"asset": {"version": "1.0"}, "scene": "main", "nodes": {}})), "glTF 1.0"),
        ("a.glb", [&b"glTF\x01\0\0\0"[..], &[0; 20]].concat(), "glTF 1.0"),
        ("a.obj", b"version https://git-lfs.github.com/spec/v1\n".into(), "Git LFS"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1\n".into(), "Git LFS"),
        (
            "a.gltf",
            primitive(json!({"attributes": {"POSITION": 0}, "extensions": bad_draco})),
            "npx @gltf-transform/cli",
        ),
        ("a.gltf", text(json!({"nodes": [{"children": [0]}]})), "nodes[0]"),
        ("a.gltf", text(json!({"nodes": [{"mesh": 4}]})), "nodes[0].mesh"),
        ("a.gltf", primitive(json!({"attributes": {"POSITION": 9}})), "accessors[9]"),
        ("a.gltf", primitive(json!({"attributes": {"POSITION": 0}, "indices": 0})), "indices"),
        ("a.gltf", overlong.to_string().into_bytes(), "outside their buffer"),
        ("twin.glb", glb(), "also named 'twin'"),
    ] {
        let folder = folder_of(&[(name, bytes), ("twin.OBJ", obj(FACES))]);
        let error = run(&["serve", "--listen=127.0.0.1:0", "--levels", folder.path().to_str().unwrap()], b"")
            .unwrap_err();
        assert!(
            error.contains(name) && error.contains(cause) && !error.contains("panicked"),
            "{cause}: {error}"
        );
    }
    assert!(run(&["serve", "--levels", "no-such-folder"], b"").unwrap_err().contains("no-such-folder"));
}
