//! The bytes of buffer views, fetched and unpacked when they are first needed.

use std::borrow::Cow;
use std::cell::OnceCell;

use base64::Engine;

use super::compression::meshopt;
use super::document::{Buffer, BufferView, Document, Whole, element};

type Fetched<'a> = OnceCell<Result<Cow<'a, [u8]>, String>>;

/// Reads a buffer that is not inside the file, by its path from there.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

pub struct Buffers<'a> {
    pub document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    read_file: ReadFile<'a>,
    buffers: Vec<Fetched<'a>>,
    unpacked_views: Vec<Fetched<'a>>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, read_file: ReadFile<'a>) -> Self {
        let unfetched = |count| vec![OnceCell::new(); count];
        Self {
            document,
            binary_chunk,
            read_file,
            buffers: unfetched(document.buffers.len()),
            unpacked_views: unfetched(document.buffer_views.len()),
        }
    }

    /// A view's bytes, and its stride, which is zero if its elements lie end to end.
    pub fn view(&self, index: Whole) -> Result<(&[u8], usize), String> {
        let view = element(&self.document.buffer_views, "bufferViews", index)?;
        let bytes = match &view.extensions.meshopt {
            None => self.bytes_of(view),
            Some(packed) => {
                let unpack = || meshopt(packed, self.bytes_of(&packed.source)?).map(Cow::Owned);
                self.unpacked_views[index.0].get_or_init(unpack).as_deref().map_err(String::clone)
            }
        };
        Ok((bytes.map_err(|cause| format!("bufferViews[{}]: {cause}", index.0))?, view.byte_stride.0))
    }

    fn bytes_of(&self, view: &BufferView) -> Result<&[u8], String> {
        let buffer = element(&self.document.buffers, "buffers", view.buffer)?;
        let bytes = self.buffers[view.buffer.0].get_or_init(|| self.fetch(buffer));
        let bytes = bytes.as_deref().map_err(|cause| format!("buffers[{}]: {cause}", view.buffer.0))?;
        let within = bytes.get(view.byte_offset.0..view.byte_offset.0 + view.byte_length.0);
        within.ok_or_else(|| "it is outside its buffer".to_owned())
    }

    fn fetch(&self, buffer: &Buffer) -> Result<Cow<'a, [u8]>, String> {
        let bytes: Cow<'a, [u8]> = match buffer.uri.as_deref().map(|uri| (uri, uri.split_once(";base64,"))) {
            None => self.binary_chunk.ok_or("its binary chunk is missing")?.into(),
            Some((_, Some((_, data)))) => {
                base64::prelude::BASE64_STANDARD.decode(data).map_err(|error| error.to_string())?.into()
            }
            Some((uri, None)) => {
                let file = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                (self.read_file)(&file).map_err(|cause| format!("{file}: {cause}"))?.into()
            }
        };
        match bytes.len() {
            length if length < buffer.byte_length.0 => {
                Err(format!("it has {length} of its {} bytes", buffer.byte_length.0))
            }
            _ => Ok(bytes),
        }
    }
}
