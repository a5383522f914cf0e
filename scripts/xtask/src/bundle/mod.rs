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

use crate::problem::{read_manifest, refuse_what_the_judge_lacks};
use anyhow::{ensure, Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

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
pub struct Inputs(pub BTreeMap<PathBuf, Option<u64>>);

impl Inputs {
    pub fn are_unchanged(&self) -> bool {
        self.0
            .iter()
            .all(|(path, old)| fs::read(path).ok().map(|bytes| hash(&bytes)) == *old)
    }

    fn exists(&mut self, path: &Path) -> bool {
        self.0.entry(path.to_owned()).or_default();
        path.exists()
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        // Tests and comments do not reach the submission, so a file may be well over the limit.
        let too_large = self.exists(path) && fs::metadata(path)?.len() > 16 * LARGEST_SOURCE as u64;
        ensure!(
            !too_large,
            "{} is far over the judge's size limit of 512 KB",
            path.display()
        );
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        self.0.insert(path.to_owned(), Some(hash(&bytes)));
        Ok(bytes)
    }

    fn read_text(&mut self, path: &Path) -> Result<String> {
        String::from_utf8(self.read(path)?)
            .with_context(|| format!("cannot read {}", path.display()))
    }
}

pub fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Needed,
    Everything,
}

pub fn bundle(main: &Path, keep: Keep, inputs: &mut Inputs) -> Result<Listing> {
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
        let manifest = Path::new("common/Cargo.toml");
        loader.inputs.read(manifest)?;
        loader.inputs.exists(Path::new("common/build.rs"));
        refuse_what_the_judge_lacks("common", &read_manifest(manifest)?)
            .context("common/Cargo.toml")?;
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
