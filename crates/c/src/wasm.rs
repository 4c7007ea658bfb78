//! What JavaScript needs besides the header's functions. None of it is stable.

use leadshot_engine::{Encoding, Engine};

use super::{Bytes, arguments, report};

/// Room in the module's memory for an argument: `length` zeros, and one more.
#[unsafe(no_mangle)]
pub extern "C" fn leadshot_alloc(length: usize) -> *mut u8 {
    Bytes::from(vec![0; length]).data
}

/// Frees that room, or a reply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn leadshot_dealloc(data: *mut u8, length: usize) {
    // SAFETY: both kinds are `Bytes`.
    unsafe { Bytes { data, length }.free() }
}

/// The playground's query about what lies near a shot, in JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn leadshot_geometry(
    engine: *const Engine,
    query: *const u8,
    length: usize,
    reply: *mut Bytes,
) -> i32 {
    // SAFETY: as in `leadshot_call`.
    unsafe {
        let ask = || arguments::engine(engine)?.geometry(arguments::slice(query, length, "query")?).map(Some);
        report(reply, ask, |error| Encoding::Json.error(error))
    }
}
