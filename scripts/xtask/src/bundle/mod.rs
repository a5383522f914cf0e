//! Makes one file of a program and the parts of `common` that it needs.
//!
//! `load` reads both into `modules`, `expand` follows their macros, `needs` chooses among the modules of `common`,
//! and `render` writes them out. Text is copied, never reprinted, so comments, layout and strings stay as they were.

mod expand;
mod listing;
mod load;
mod modules;
mod needs;
mod render;
mod syntax;

pub use listing::{LineMap, Listing, FILE_NAME};

use crate::problem::field;
use anyhow::{ensure, Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};
use toml::{Table, Value};
use xtask_text::hash;

/// The judge's limit on a submission.
const LARGEST_SOURCE: usize = 512 * 1024;

/// The fault is in the user's Rust, as opposed to the command failing.
#[derive(Debug)]
pub struct CompileError(pub String);

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0.trim_end())
    }
}

impl std::error::Error for CompileError {}

/// Every file that a bundle depends on, with a hash of its bytes, or `None` if it depends on its absence.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Inputs(BTreeMap<PathBuf, Option<u64>>, PathBuf);

impl Inputs {
    pub fn new(root: &Path) -> Self {
        Self(BTreeMap::new(), root.to_owned())
    }

    /// Absolute paths.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> + '_ {
        self.0.keys().map(|path| self.1.join(path))
    }

    fn refuse_manifest(&mut self, path: &Path) -> Result<()> {
        let folder = path.parent().unwrap_or(path);
        self.exists(&folder.join("build.rs"));
        let manifest = toml::from_str(self.read_text(path)?.trim_start_matches('\u{feff}'))?;
        refuse_what_the_judge_lacks(&self.1.join(folder), &manifest)
            .with_context(|| path.display().to_string())
    }

    pub fn are_unchanged(&self) -> bool {
        self.0
            .iter()
            .all(|(path, old)| fs::read(self.1.join(path)).ok().map(|bytes| hash(&bytes)) == *old)
    }

    fn exists(&mut self, path: &Path) -> bool {
        self.0.entry(path.to_owned()).or_default();
        self.1.join(path).exists()
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        // Tests and comments do not reach the submission, so a file may be well over the limit.
        let too_large = self.exists(path)
            && fs::metadata(self.1.join(path))?.len() > 16 * LARGEST_SOURCE as u64;
        ensure!(
            !too_large,
            "{} is far over the judge's size limit of 512 KB",
            path.display()
        );
        let bytes = fs::read(self.1.join(path))
            .with_context(|| format!("cannot read {}", path.display()))?;
        self.0.insert(path.to_owned(), Some(hash(&bytes)));
        Ok(bytes)
    }

    fn read_text(&mut self, path: &Path) -> Result<String> {
        String::from_utf8(self.read(path)?)
            .with_context(|| format!("cannot read {}", path.display()))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Needed,
    Everything,
}

pub struct Request<'a> {
    /// The workspace's root. Places are shown relative to it.
    pub root: &'a Path,
    /// The crate whose dependencies the program may use.
    pub manifest: &'a Path,
    pub main: &'a Path,
    pub keep: Keep,
}

/// The inner error is the fault of the user's Rust. The outer one is the command's.
pub fn bundle(request: &Request, inputs: &mut Inputs) -> Result<Result<Listing, CompileError>> {
    inputs.refuse_manifest(request.manifest.strip_prefix(request.root)?)?;
    match bundle_file(
        request.main.strip_prefix(request.root)?,
        request.keep,
        inputs,
    ) {
        Ok(listing) => Ok(Ok(listing)),
        Err(error) => error.downcast().map(Err),
    }
}

fn bundle_file(main: &Path, keep: Keep, inputs: &mut Inputs) -> Result<Listing> {
    let mut loader = load::Loader {
        modules: Vec::new(),
        inputs,
        malformed: None,
    };
    loader.file(main, main.parent().unwrap_or(main), None, false)?;
    let common = loader.modules.len();
    let mut mentions = loader
        .modules
        .iter()
        .flat_map(|module| &module.facts.mentions);
    let uses_common =
        mentions.any(|path| path[..path.len() - 1].iter().any(|name| name == "common"));
    if uses_common {
        loader
            .inputs
            .refuse_manifest(Path::new("common/Cargo.toml"))?;
        loader.file(
            Path::new("common/src/lib.rs"),
            Path::new("common/src"),
            None,
            true,
        )?;
    }
    let load::Loader {
        mut modules,
        malformed,
        ..
    } = loader;
    if let Some(source) = malformed {
        // Given that file alone, rustc explains the fault better than a lexer could.
        let mut listing = Listing::default();
        listing.copy(&source, 0..source.text.len());
        return Ok(listing);
    }
    expand::expand(&mut modules);
    let resolver = needs::Resolver::new(&modules, common);
    let kept = if keep == Keep::Needed && uses_common {
        resolver.needed()
    } else {
        (common..modules.len()).collect()
    };
    let listing = render::Renderer {
        modules: &modules,
        resolver: &resolver,
        kept: &kept,
        inputs,
    }
    .submission()?;
    let size = listing.text.len();
    ensure!(
        size <= LARGEST_SOURCE,
        "the submission is {size} bytes, over the judge's size limit of 512 KB"
    );
    Ok(listing)
}

/// Refuses whatever would make Cargo's build of the crate in `folder` differ from a lone file's.
fn refuse_what_the_judge_lacks(folder: &Path, manifest: &Value) -> Result<()> {
    let targets = manifest
        .get("target")
        .and_then(Value::as_table)
        .into_iter()
        .flat_map(Table::values);
    let tables = targets
        .chain([manifest])
        .filter_map(|table| table.get("dependencies")?.as_table());
    for (name, dependency) in tables.flatten() {
        ensure!(
            name == "common",
            "it depends on the crate `{name}`, but the judge has only std"
        );
        ensure!(
            dependency.get("features").is_none(),
            "it turns on features of `common`, but the judge has none"
        );
    }
    let binaries = manifest
        .get("bin")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    let mut paths = binaries.filter_map(|binary| binary.get("path")?.as_str());
    ensure!(
        paths.all(|path| path == "src/main.rs"),
        "it has a [[bin]] elsewhere, but the solution is src/main.rs"
    );
    let defaults = field(manifest, "features.default").and_then(Value::as_array);
    ensure!(
        defaults.map_or(true, Vec::is_empty),
        "it has default features, but the judge turns none on"
    );
    let builds = field(manifest, "package.build").map(|build| build.as_bool() != Some(false));
    let builds = builds.unwrap_or_else(|| folder.join("build.rs").exists());
    ensure!(
        !builds,
        "it has a build script (build.rs), but the judge runs none"
    );
    Ok(())
}
