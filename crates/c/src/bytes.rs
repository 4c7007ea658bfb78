//! Bytes that are lent to C until it frees them.

/// `leadshot_bytes`. Its allocation is one byte longer than `length`, for the zero that ends a C string.
#[repr(C)]
pub struct Bytes {
    pub data: *mut u8,
    pub length: usize,
}

impl Bytes {
    pub const NONE: Self = Self { data: std::ptr::null_mut(), length: 0 };

    /// It must be `NONE`, or have come from a `Vec`.
    pub(super) unsafe fn free(self) {
        if !self.data.is_null() {
            // SAFETY: this is the box that `from` gave up.
            drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(self.data, self.length + 1)) });
        }
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(mut bytes: Vec<u8>) -> Self {
        let length = bytes.len();
        bytes.reserve_exact(1);
        bytes.push(0);
        Self { data: Box::into_raw(bytes.into_boxed_slice()).cast(), length }
    }
}
