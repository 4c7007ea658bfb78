//! Folders whose files are loaded at start, each known by its stem.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

/// Things by name. A name from a request is only ever looked up here, and never opened.
pub struct Named<T>(BTreeMap<String, Arc<T>>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

pub struct File<'a> {
    pub path: &'a Path,
    pub name: &'a str,
    /// In lower case.
    pub extension: &'a str,
    pub bytes: Vec<u8>,
}

impl<T> Named<T> {
    /// Loads the files directly in `folder` that have one of the `extensions`. An error names the
    /// file and the cause.
    pub fn load(
        folder: &Path,
        flag: &str,
        extensions: &[&str],
        parse: impl Fn(File<'_>) -> Result<T, String>,
    ) -> Result<Self, String> {
        let entries =
            fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<_> = entries.map_err(|error| format!("{} ({flag}): {error}", folder.display()))?;
        paths.sort();
        let mut all = BTreeMap::new();
        let mut add = |path: &Path| {
            let (stem, suffix) = (path.file_stem().unwrap_or_default(), path.extension().unwrap_or_default());
            let Some(extension) = extensions.iter().find(|known| suffix.eq_ignore_ascii_case(known)) else {
                return Ok(());
            };
            // macOS leaves a `._` file of metadata beside each file that it copies.
            if path.is_dir() || stem.as_encoded_bytes().starts_with(b"._") {
                return Ok(());
            }
            let name = stem.to_str().ok_or("its name is not UTF-8")?;
            let bytes = fs::read(path).map_err(|error| error.to_string())?;
            refuse_lfs_pointer(&bytes)?;
            match all.insert(name.to_owned(), Arc::new(parse(File { path, name, extension, bytes })?)) {
                Some(_) => Err(format!("another file is also named '{name}'")),
                None => Ok(()),
            }
        };
        for path in &paths {
            add(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
        }
        Ok(Self(all))
    }

    pub fn get(&self, name: &str) -> Option<Arc<T>> {
        self.0.get(name).cloned()
    }
}

/// A clone made without Git LFS has a few lines of text in place of each large file.
pub fn refuse_lfs_pointer(bytes: &[u8]) -> Result<(), String> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer, and not the file: run `git lfs pull`".to_owned());
    }
    Ok(())
}
