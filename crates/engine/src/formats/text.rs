//! Text files, as editors and Git really leave them.

use std::borrow::Cow;

/// UTF-8, or what a byte order mark says: Windows PowerShell writes UTF-16. Bytes that are neither
/// become U+FFFD, which no number, keyword or field name has.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// What to split lines at. A line may still end in a carriage return.
pub fn line_end(text: &str) -> char {
    if text.contains('\n') { '\n' } else { '\r' }
}

/// As [`decode`], for text in which every character matters.
pub fn decode_exactly(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, encoding, true) => {
            let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
            Err(format!("the text is not valid {} at line {line}", encoding.name()))
        }
    }
}

/// A clone made without Git LFS has a few lines of text in place of each large file.
pub fn refuse_lfs_pointer(bytes: &[u8]) -> Result<(), String> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer, and not the file: run `git lfs pull`".to_owned());
    }
    Ok(())
}
