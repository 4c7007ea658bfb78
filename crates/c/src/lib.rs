//! The functions of `include/leadshot.h`, which documents them.

#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the header has each contract")]
#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod arguments;
mod bytes;
#[cfg(target_family = "wasm")]
mod wasm;

use std::ffi::c_char;
use std::sync::Once;

use leadshot_engine::{Ceilings, Encoding, Engine, Error, host::catching_panics};

pub use self::bytes::Bytes;

fn into_raw(engine: Engine) -> *mut Engine {
    // A panic is reported as a status. The hook is this library's own, and not the game's.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| std::panic::set_hook(Box::new(|_| {})));
    Box::into_raw(Box::new(engine))
}

/// Runs a task, sets `output` to what it gave or to its `described` error, and returns the status.
unsafe fn report(
    output: *mut Bytes,
    task: impl FnOnce() -> Result<Option<Vec<u8>>, Error>,
    described: impl FnOnce(Error) -> Vec<u8>,
) -> i32 {
    let (status, bytes) = match catching_panics(task) {
        Ok(bytes) => (0, bytes),
        Err(error) => (error.reason.code(), Some(described(error))),
    };
    if !output.is_null() {
        // SAFETY: the caller gives room for one. It may be uninitialised, so it is not read.
        unsafe { output.write(bytes.map_or(Bytes::NONE, Bytes::from)) };
    }
    status
}

fn message(error: Error) -> Vec<u8> {
    error.message.into()
}

#[unsafe(no_mangle)]
pub extern "C" fn leadshot_new() -> *mut Engine {
    into_raw(Engine::default())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn leadshot_new_with(ceilings: *const c_char, error: *mut Bytes) -> *mut Engine {
    let mut engine = std::ptr::null_mut();
    let make = || {
        // SAFETY: the header asks for a C string.
        let ceilings = Ceilings::from_json(unsafe { arguments::text(ceilings, "ceilings") }?)?;
        engine = into_raw(Engine::new(ceilings)?);
        Ok(None)
    };
    // SAFETY: the header asks for null, or room for the error.
    unsafe { report(error, make, message) };
    engine
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn leadshot_free(engine: *mut Engine) {
    if !engine.is_null() {
        // SAFETY: it came from `into_raw`, and the header forbids any later use.
        drop(unsafe { Box::from_raw(engine) });
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn leadshot_call(
    engine: *const Engine,
    method: *const c_char,
    encoding: i32,
    request: *const u8,
    length: usize,
    reply: *mut Bytes,
) -> i32 {
    let encoding = arguments::encoding(encoding);
    let of_errors = *encoding.as_ref().unwrap_or(&Encoding::Protobuf);
    // SAFETY: the header asks that each pointer be null, or valid until the call returns.
    unsafe {
        let call = || {
            let (engine, method) = (arguments::engine(engine)?, arguments::text(method, "method")?);
            engine.call(method, encoding?, arguments::slice(request, length, "request")?).map(Some)
        };
        report(reply, call, |error| of_errors.error(error))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn leadshot_load(
    engine: *const Engine,
    file_name: *const c_char,
    data: *const u8,
    length: usize,
    error: *mut Bytes,
) -> i32 {
    // SAFETY: as in `leadshot_call`.
    unsafe {
        let load = || {
            let (engine, file_name) = (arguments::engine(engine)?, arguments::text(file_name, "file_name")?);
            engine.load(file_name, arguments::slice(data, length, "data")?).map(|()| None)
        };
        report(error, load, message)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn leadshot_bytes_free(bytes: Bytes) {
    // SAFETY: the header asks for bytes that this library gave, unchanged.
    unsafe { bytes.free() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_status() {
        let mut reply = Bytes::NONE;
        // SAFETY: the reply is set before it is read, and freed once.
        unsafe {
            let status = report(&mut reply, || panic!("on purpose"), |error| Encoding::Json.error(error));
            assert_eq!(status, 13);
            assert!(arguments::text(reply.data.cast(), "reply").unwrap().starts_with(r#"{"code":13,"#));
            reply.free();
        }
    }
}
