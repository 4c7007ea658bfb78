//! Any series of calls of the C functions, with any ceilings, files, methods, encodings and null pointers. It fails on a
//! panic, or a reply that breaks a promise of the header.
#![no_main]

use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::Once;

use prost::Message;
use support::proto::RequestError;

// The crate builds only C libraries, so it cannot be a dependency.
#[path = "../../crates/c/src/lib.rs"]
mod door;
use door::Bytes;

const NAMES: [&CStr; 13] = [
    c"Intercept",
    c"InterceptBatch",
    c"InterceptVolley",
    c"InterceptStream",
    c"TickWorld",
    c"SelectTarget",
    c"AssignTargets",
    c"level.obj",
    c"level.gltf",
    c"level.glb",
    c"patrol-v1.model",
    c"\xff.obj",
    c"",
];

/// Frees a reply, and gives a copy.
unsafe fn taken(bytes: Bytes) -> Vec<u8> {
    let whole =
        (!bytes.data.is_null()).then(|| unsafe { std::slice::from_raw_parts(bytes.data, bytes.length + 1) });
    let mut copy = whole.unwrap_or(&[0]).to_vec();
    assert_eq!(copy.pop(), Some(0));
    unsafe { door::leadshot_bytes_free(bytes) };
    copy
}

// The first part of the input is the ceilings. Each other is a call: a byte that picks the name, one of flags, and data.
libfuzzer_sys::fuzz_target!(|input: &[u8]| unsafe {
    // The first engine silences panics, which libFuzzer must hear of.
    static LOUD: Once = Once::new();
    LOUD.call_once(|| {
        let hook = std::panic::take_hook();
        door::leadshot_free(door::leadshot_new());
        std::panic::set_hook(hook);
    });
    let mut parts = input.chunk_by(|one, other| [*one, *other] != *b"~~");
    let ceilings = String::from_utf8_lossy(parts.next().unwrap_or_default()).replace(['\0', '~'], "");
    // Little work, so that anything slow is work that was not counted. The last of two keys holds.
    let ceilings = CString::new(format!(r#"{{{ceilings}"max_work": 400000}}"#)).unwrap();
    let mut reply = Bytes::NONE;
    let engine = door::leadshot_new_with(ceilings.as_ptr(), &mut reply);
    assert_eq!(engine.is_null(), !taken(reply).is_empty());
    for part in parts {
        let [_, name, flags, data @ ..] = part else { continue };
        let (name, data) = (NAMES.get(usize::from(name % 16)), data.strip_suffix(b"~").unwrap_or(data));
        let (is_file, encoding) =
            (name.is_some_and(|name| name.to_bytes().contains(&b'.')), i32::from(flags % 4) % 3);
        let name = name.map_or(ptr::null(), |name| name.as_ptr());
        let (start, mut reply) = (if *flags == 0xff { ptr::null() } else { data.as_ptr() }, Bytes::NONE);
        if is_file {
            let status = door::leadshot_load(engine, name, start, data.len(), &mut reply);
            assert_eq!(status == 0, String::from_utf8(taken(reply)).unwrap().is_empty());
            continue;
        }
        let status = door::leadshot_call(engine, name, encoding, start, data.len(), &mut reply);
        match (status, encoding, taken(reply)) {
            (_, 1, json) => assert!(String::from_utf8(json).unwrap().ends_with('}')),
            (0, ..) => {}
            (_, _, error) => assert_eq!(RequestError::decode(&error[..]).unwrap().code, status),
        }
    }
    door::leadshot_free(engine);
});
