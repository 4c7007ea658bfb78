//! C's arguments as checked types. A pointer must be null, or valid for as long as the result is used.

use std::ffi::{CStr, c_char};

use leadshot_engine::{Encoding, Engine, Error, Reason};

fn invalid(name: &str, complaint: &str) -> Error {
    Reason::InvalidValue.error(format!("the argument `{name}` {complaint}"))
}

pub fn encoding(number: i32) -> Result<Encoding, Error> {
    match number {
        0 => Ok(Encoding::Protobuf),
        1 => Ok(Encoding::Json),
        _ => Err(invalid("encoding", "must be 0 for protobuf, or 1 for JSON")),
    }
}

pub unsafe fn engine<'a>(engine: *const Engine) -> Result<&'a Engine, Error> {
    // SAFETY: an engine is `Sync`, and is never borrowed mutably.
    unsafe { engine.as_ref() }.ok_or_else(|| invalid("engine", "is null"))
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str, Error> {
    if text.is_null() {
        return Err(invalid(name, "is null"));
    }
    // SAFETY: it is not null, so it is a C string.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| invalid(name, "is not UTF-8"))
}

pub unsafe fn slice<'a>(data: *const u8, length: usize, name: &str) -> Result<&'a [u8], Error> {
    if length == 0 {
        Ok(&[])
    } else if data.is_null() {
        Err(invalid(name, "is null"))
    } else if isize::try_from(length).is_err() {
        Err(invalid("length", "is negative"))
    } else {
        // SAFETY: it is not null, so it points to that many bytes.
        Ok(unsafe { std::slice::from_raw_parts(data, length) })
    }
}
