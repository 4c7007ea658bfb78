//! Folders of files that are each known by their stem.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use leadshot_engine::formats::Named;

use super::watched::{Change, Inputs, Occasion, Watched, all_loaded};
use crate::flags::in_file;

pub struct File<'a> {
    pub path: &'a Path,
    pub name: &'a str,
    /// In lower case.
    pub extension: &'a str,
    pub bytes: Vec<u8>,
    /// Whether it ends in the middle of a line, where the version in use does not.
    pub lost_final_newline: bool,
    /// For reading the files that it refers to.
    pub inputs: &'a Inputs,
}

pub struct Format<T> {
    pub flag: &'static str,
    pub extensions: &'static [&'static str],
    pub parse: fn(File<'_>) -> Result<T, String>,
}

/// A file, and its extension in lower case.
type Listed = (PathBuf, &'static str);

struct Entry<T> {
    /// More than one is an error.
    files: Vec<Listed>,
    loaded: Watched<T>,
    has_final_newline: bool,
}

pub struct Folder<T> {
    /// With none, it is always empty.
    path: Option<PathBuf>,
    format: Format<T>,
    entries: BTreeMap<OsString, Entry<T>>,
}

impl<T> Folder<T> {
    /// Loads the files directly in `path` that have the format's extensions. An error names the file and the cause.
    pub fn open(path: Option<&Path>, format: Format<T>) -> Result<Self, String> {
        let mut folder = Self { path: path.map(Path::to_owned), format, entries: BTreeMap::new() };
        all_loaded(folder.refresh(Occasion::Start)).map(|()| folder)
    }

    pub fn contents(&self) -> Named<T> {
        let named = |(name, entry): (&OsString, &Entry<T>)| {
            Some((name.to_str()?.to_owned(), entry.loaded.value.clone()?))
        };
        self.entries.iter().filter_map(named).collect()
    }

    /// Takes in the files that are new, changed or gone.
    pub fn refresh(&mut self, occasion: Occasion) -> Vec<Change> {
        let listing = match self.list() {
            Ok(listing) => listing,
            Err(cause) => return vec![Change::Failed(cause)],
        };
        let gone = self.entries.extract_if(.., |name, _| !listing.contains_key(name));
        let mut changes: Vec<_> =
            gone.map(|(name, _)| Change::Removed(name.to_string_lossy().into_owned())).collect();
        for (name, files) in listing {
            let new = || Entry { files: Vec::new(), loaded: Watched::default(), has_final_newline: false };
            changes.extend(self.entries.entry(name).or_insert_with(new).refresh(
                files,
                &self.format,
                occasion,
            ));
        }
        changes
    }

    fn list(&self) -> Result<BTreeMap<OsString, Vec<Listed>>, String> {
        let mut listing = BTreeMap::<_, Vec<_>>::new();
        let Some(folder) = &self.path else { return Ok(listing) };
        let entries =
            fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<_> = entries.map_err(in_file(folder, self.format.flag))?;
        paths.sort();
        for path in paths {
            let (stem, suffix) = (path.file_stem().unwrap_or_default(), path.extension().unwrap_or_default());
            // macOS leaves a `._` file of metadata beside each file that it copies.
            if let Some(&extension) =
                self.format.extensions.iter().find(|known| suffix.eq_ignore_ascii_case(known))
                && !path.is_dir()
                && !stem.as_encoded_bytes().starts_with(b"._")
            {
                listing.entry(stem.to_owned()).or_default().push((path, extension));
            }
        }
        Ok(listing)
    }
}

impl<T> Entry<T> {
    fn refresh(&mut self, files: Vec<Listed>, format: &Format<T>, occasion: Occasion) -> Option<Change> {
        if files != self.files {
            self.files = files;
            self.loaded.invalidate();
        }
        let ((path, extension), mut has_final_newline) = (self.files.last()?, false);
        let mut load = |inputs: &Inputs| {
            let name = path.file_stem().and_then(|stem| stem.to_str()).ok_or("its name is not UTF-8")?;
            if self.files.len() > 1 {
                return Err(format!("another file is also named '{name}'"));
            }
            let bytes = inputs.read(path).map_err(|error| error.to_string())?;
            // In UTF-16 a zero follows it.
            has_final_newline = matches!(bytes[..], [.., b'\n' | b'\r'] | [.., b'\n' | b'\r', 0]);
            let lost_final_newline = self.has_final_newline && !has_final_newline;
            (format.parse)(File { path, name, extension, bytes, lost_final_newline, inputs })
        };
        let change = self
            .loaded
            .refresh(occasion, |inputs| load(inputs).map_err(|cause| format!("{}: {cause}", path.display())));
        if let Some(Change::Loaded) = change {
            self.has_final_newline = has_final_newline;
        }
        change
    }
}
