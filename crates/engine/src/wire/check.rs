//! Checks on single values. Each takes the path of its field, for the refusal.

use std::ops::RangeInclusive;

use glam::DVec3;
use leadshot_aim::{MAX_MAGNITUDE, direction_of};

use super::proto;
use super::refusal::Refusal;

#[inline]
pub fn number(value: f64, field: &str) -> Result<f64, Refusal> {
    if value.abs() <= MAX_MAGNITUDE { Ok(value) } else { Err(unusable(value, field)) }
}

pub fn numbers(values: &[f64], field: &str) -> Result<(), Refusal> {
    match values.iter().position(|&value| number(value, "").is_err()) {
        Some(index) => Err(unusable(values[index], &format!("{field}[{index}]"))),
        None => Ok(()),
    }
}

#[cold]
fn unusable(value: f64, field: &str) -> Refusal {
    if value.is_finite() {
        Refusal::invalid(
            field,
            format_args!("is {value:e}, too large to compute with: the most is {MAX_MAGNITUDE:e}"),
        )
    } else {
        Refusal::invalid(field, format_args!("must be a finite number, and is {value}"))
    }
}

#[inline(always)]
pub fn non_negative(value: f64, field: &str) -> Result<f64, Refusal> {
    // Adding zero turns a negative zero positive, so that dividing by it keeps the sign.
    if (0.0..=MAX_MAGNITUDE).contains(&value) {
        Ok(value + 0.0)
    } else {
        Err(negative_or_unusable(value, field))
    }
}

#[cold]
fn negative_or_unusable(value: f64, field: &str) -> Refusal {
    number(value, field)
        .err()
        .unwrap_or_else(|| Refusal::invalid(field, format_args!("must not be negative, and is {value:?}")))
}

pub fn positive(value: f64, field: &str) -> Result<f64, Refusal> {
    if non_negative(value, field)? == 0.0 {
        return Err(Refusal::invalid(field, "must be above zero"));
    }
    Ok(value)
}

/// For a required field in which zero means unset.
pub fn required_positive(value: f64, field: &str) -> Result<f64, Refusal> {
    required(Some(non_negative(value, field)?).filter(|&value| value > 0.0), field)
}

/// For the fields in which zero means that there is no limit.
pub fn limit(value: f64, field: &str) -> Result<f64, Refusal> {
    non_negative(value, field).map(|value| if value == 0.0 { f64::INFINITY } else { value })
}

pub fn between(value: f64, field: &str, range: RangeInclusive<f64>) -> Result<f64, Refusal> {
    if !range.contains(&number(value, field)?) {
        let (min, max) = range.into_inner();
        return Err(Refusal::invalid(field, format_args!("must be from {min} to {max}, and is {value:?}")));
    }
    Ok(value)
}

/// A vector whose refusal names only the component.
#[inline]
pub fn point(proto::Vec3 { x, y, z }: proto::Vec3) -> Result<DVec3, Refusal> {
    Ok(DVec3::new(number(x, "x")?, number(y, "y")?, number(z, "z")?))
}

/// Zero if unset.
#[inline(always)]
pub fn vector(value: Option<proto::Vec3>, field: &str) -> Result<DVec3, Refusal> {
    value.map_or(Ok(DVec3::ZERO), |value| point(value).map_err(|refusal| refusal.within(field)))
}

#[inline(always)]
pub fn required_vector(value: Option<proto::Vec3>, field: &str) -> Result<DVec3, Refusal> {
    vector(Some(required(value, field)?), field)
}

/// A required vector of any length but zero, scaled to length one.
pub fn direction(value: Option<proto::Vec3>, field: &str) -> Result<DVec3, Refusal> {
    direction_of(required_vector(value, field)?).ok_or_else(|| Refusal::invalid(field, "must not be zero"))
}

pub fn optional_vector(value: Option<proto::Vec3>, field: &str) -> Result<Option<DVec3>, Refusal> {
    value.map(|value| vector(Some(value), field)).transpose()
}

/// Refuses an array whose `count` of numbers is not x, y and z so many times.
pub fn whole_vectors(count: usize, field: &str) -> Result<(), Refusal> {
    if !count.is_multiple_of(3) {
        return Err(Refusal::invalid(
            field,
            format_args!("has {count} numbers, which is not a multiple of 3"),
        ));
    }
    Ok(())
}

pub const MAX_NAME_BYTES: usize = 256;

/// For a caller's name that is kept, or copied into answers.
pub fn name(name: &str, field: &str) -> Result<(), Refusal> {
    if name.len() > MAX_NAME_BYTES {
        return Err(Refusal::invalid(field, format_args!("is longer than {MAX_NAME_BYTES} bytes")));
    }
    Ok(())
}

pub fn required<T>(value: Option<T>, field: &str) -> Result<T, Refusal> {
    value.ok_or_else(|| Refusal::missing(field))
}

pub fn enumeration<E: TryFrom<i32>>(value: i32, field: &str) -> Result<E, Refusal> {
    E::try_from(value).map_err(|_| Refusal::invalid(field, format_args!("has the unknown value {value}")))
}

/// Refuses the first of `others` that is set, as not going with `field`.
pub fn excludes(field: &str, others: &[(bool, &str)]) -> Result<(), Refusal> {
    match others.iter().find(|(set, _)| *set) {
        Some((_, other)) => Err(Refusal::conflict(other, format_args!("does not go with {field}"))),
        None => Ok(()),
    }
}

/// Refuses `field` unless what it `needs` is `present`.
pub fn needs(field: &str, present: bool, needs: &str) -> Result<(), Refusal> {
    if present { Ok(()) } else { Err(Refusal::conflict(field, format_args!("needs {needs}"))) }
}

/// Checks each element of a repeated field. The checks' own paths start inside the element.
pub fn each<T, U>(
    elements: &[T],
    field: &str,
    mut check: impl FnMut(&T) -> Result<U, Refusal>,
) -> Result<Vec<U>, Refusal> {
    let checked =
        |(index, element)| check(element).map_err(|refusal| refusal.within(format_args!("{field}[{index}]")));
    elements.iter().enumerate().map(checked).collect()
}
