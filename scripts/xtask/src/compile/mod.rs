//! Turns a source file into a program: bundle it, compile it, and keep it in the cache.
//!
//! Work is skipped at two points. If no file that went into the last bundle has changed, nothing is
//! bundled. If the new bundle is the same text, as after an edit to an unused module, nothing is
//! compiled.

mod cache;
mod compiler;
mod errors;
mod trim;

pub use compiler::{judge_arguments, Checks, Compiler};
pub use errors::{BuildError, Need};

use crate::bundle::{bundle, Inputs, Keep, Layout, LineMap, Listing, Request};
use crate::problem::{Helper, Problem, ProblemId, Source};
use crate::workspace::{Location, Workspace};
use anyhow::{Context, Result};
use cache::{Cached, Entry, Stamp};
use compiler::release;
use errors::{Diagnostic, Failure};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use tempfile::TempPath;

const SUBMISSION: &str = "submission";
/// Up to this many bytes of source, even a typo gets a second try, where rustc can suggest a name
/// that was left out. A larger library would add seconds to every typo.
const QUICK_TO_COMPILE: usize = 256 * 1024;

/// What to build.
pub struct Recipe {
    pub source: Source,
    pub checks: Checks,
    pub layout: Layout,
    /// Its folder within the cache, two levels deep: `boj1000/submission`.
    pub name: String,
}

impl Recipe {
    pub fn submission(problem: &Problem, checks: Checks) -> Self {
        Self {
            source: problem.solution(),
            checks,
            layout: Layout::Compact,
            name: format!("{}/{SUBMISSION}{}", problem.id, checks.suffix()),
        }
    }

    /// The same, with its libraries laid out as they were written.
    pub fn readable(self) -> Self {
        Self {
            layout: Layout::Readable,
            name: format!("{}-readable", self.name),
            ..self
        }
    }

    /// `None` if the problem has no such helper.
    pub fn helper(problem: &Problem, helper: Helper) -> Result<Option<Self>> {
        let checks = Checks {
            // Or a wrapped result would be saved as the answer.
            overflow: helper == Helper::Naive,
            ..Checks::default()
        };
        Ok(problem.helper(helper)?.map(|source| Self {
            source,
            checks,
            layout: Layout::Compact,
            name: format!("{}/{}", problem.id, helper.name()),
        }))
    }
}

/// The one file that a program was compiled from.
pub struct Bundled {
    /// The user's file that it starts with.
    pub origin: Location,
    pub text: String,
    /// Where the cache keeps the text.
    pub file: Location,
    pub lines: LineMap,
    /// Choosing among the libraries' items failed, so it has them all.
    pub has_everything: bool,
}

/// A program in the cache. Its entry stays locked until this is turned into something else.
pub struct Built {
    bundled: Bundled,
    entry: Entry,
}

/// A program that is ready to run.
pub struct Program {
    pub bundled: Bundled,
    /// A link of its own, which a rebuild by another command cannot replace.
    pub executable: TempPath,
}

impl Built {
    pub fn into_bundled(self) -> Bundled {
        self.bundled
    }

    pub fn link_into(self, folder: &Path) -> Result<Program> {
        let cached = self.entry.executable();
        let link = |link: &Path| {
            // macOS sometimes kills a program that is run through a fresh hard link.
            if cfg!(target_os = "macos") || fs::hard_link(&cached, link).is_err() {
                fs::copy(&cached, link)?;
            }
            Ok(())
        };
        let executable = tempfile::Builder::new()
            .prefix("Main")
            .make_in(folder, link)?;
        Ok(Program {
            bundled: self.bundled,
            executable: executable.into_temp_path(),
        })
    }
}

pub struct Builder<'a> {
    workspace: &'a Workspace,
    pub compiler: Compiler,
    files_used: Mutex<BTreeSet<PathBuf>>,
}

impl<'a> Builder<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            compiler: Compiler::from_environment(workspace),
            files_used: Mutex::default(),
        }
    }

    /// The inner error is the fault of the user's Rust. The outer one is the command's.
    pub fn build(&self, recipe: &Recipe) -> Result<Result<Built, BuildError>> {
        let entry = Entry::lock(self.workspace.cache().join(&recipe.name))?;
        let method = self.method(recipe)?;
        let outdated = match entry.read(&method) {
            Some(cached) if self.is_current(&cached)? => {
                self.note_files(&cached.stamp.inputs);
                let bundled = bundled(recipe, &entry, cached);
                return Ok(Ok(Built { bundled, entry }));
            }
            outdated => outdated,
        };

        let mut inputs = Inputs::new(self.workspace.root());
        let compiled = self.bundle_and_compile(recipe, &entry, outdated.as_ref(), &mut inputs);
        self.note_files(&inputs);
        let (listing, keep) = match compiled? {
            Ok(compiled) => compiled,
            Err(mut error) => {
                if self.newer_compiler_took_it(outdated.as_ref())? {
                    error.need = error.need.max(Some(Need::NewerCompiler));
                }
                return Ok(Err(error));
            }
        };
        let stamp = Stamp {
            method,
            compiler: self.compiler.version()?.to_owned(),
            text_hash: xtask_text::hash(listing.text.as_bytes()),
            inputs,
            lines: listing.lines,
            has_everything: keep == Keep::Everything,
        };
        entry.write_stamp(&stamp)?;
        trim::after_build(&self.workspace.cache(), &entry)?;
        let text = listing.text;
        let bundled = bundled(recipe, &entry, Cached { stamp, text });
        Ok(Ok(Built { bundled, entry }))
    }

    /// Builds a program, and links it into `folder`.
    pub fn program(&self, recipe: &Recipe, folder: &Path) -> Result<Result<Program, BuildError>> {
        match self.build(recipe)? {
            Ok(built) => built.link_into(folder).map(Ok),
            Err(error) => Ok(Err(error)),
        }
    }

    /// Whether the cache has some build of the problem's submission, current or not.
    pub fn remembers(&self, id: &ProblemId) -> bool {
        let folder = self.workspace.cache().join(id.to_string()).join(SUBMISSION);
        folder.join(compiler::EXECUTABLE).exists()
    }

    /// Every file that a build has depended on, even one that failed.
    pub fn into_files_used(self) -> BTreeSet<PathBuf> {
        self.files_used.into_inner().expect("no build panics")
    }

    fn note_files(&self, inputs: &Inputs) {
        self.files_used
            .lock()
            .expect("no build panics")
            .extend(inputs.paths());
    }

    /// It names the sources by their absolute paths, since a cache may be copied with its workspace.
    fn method(&self, recipe: &Recipe) -> Result<String> {
        let bundler = self.workspace.scripts_program();
        let bundler_date = fs::metadata(&bundler).and_then(|file| file.modified());
        let bundler_date = bundler_date.with_context(|| format!("cannot find {bundler}"))?;
        let arguments = compiler::arguments(&recipe.source.edition, recipe.checks);
        let main = recipe.source.main.path();
        Ok(format!("{main:?} {arguments:?} {bundler_date:?}"))
    }

    fn is_current(&self, cached: &Cached) -> Result<bool> {
        Ok(cached.stamp.inputs.are_unchanged() && self.is_by_this_compiler(cached)?)
    }

    /// Whether the very same sources were last built by a newer compiler, as they are in CI.
    fn newer_compiler_took_it(&self, cached: Option<&Cached>) -> Result<bool> {
        let Some(Cached { stamp, .. }) = cached else {
            return Ok(false);
        };
        Ok(
            stamp.inputs.are_unchanged()
                && self.compiler.is_older_than(release(&stamp.compiler))?,
        )
    }

    fn is_by_this_compiler(&self, cached: &Cached) -> Result<bool> {
        Ok(cached.stamp.compiler == self.compiler.version()?)
    }

    /// The bundler can miss what only inference needs. So after a compile error, this tries once
    /// more with the whole of each library.
    fn bundle_and_compile(
        &self,
        recipe: &Recipe,
        entry: &Entry,
        outdated: Option<&Cached>,
        inputs: &mut Inputs,
    ) -> Result<Result<(Listing, Keep), BuildError>> {
        let listing = match bundle(&request(recipe, Keep::Needed, recipe.layout), inputs)? {
            Ok(listing) => listing,
            Err(error) => return Ok(Err(BuildError::saying(error.to_string()))),
        };
        listing.check_size()?;
        let Err(errors) = self.compile(recipe, entry, outdated, &listing)? else {
            return Ok(Ok((listing, Keep::Needed)));
        };
        let first = Failure { listing, errors };
        if first.listing.source_size > QUICK_TO_COMPILE
            && first.has_everyday_mistake(&recipe.source.main)
        {
            return Ok(Err(first.to_error()));
        }

        // Most often the fault is the user's, so this try has a layout that rustc can quote.
        let mut readable = |keep| {
            bundle(&request(recipe, keep, Layout::Readable), inputs)
                .ok()?
                .ok()
        };
        let Some(listing) = readable(Keep::Everything).or_else(|| readable(Keep::Needed)) else {
            return Ok(Err(first.to_error()));
        };
        let Err(errors) = self.compile(recipe, entry, None, &listing)? else {
            let whole = bundle(&request(recipe, Keep::Everything, recipe.layout), inputs)??;
            whole.check_size()?;
            return Ok(match self.compile(recipe, entry, None, &whole)? {
                Ok(()) => Ok((whole, Keep::Everything)),
                Err(errors) => Err(Failure {
                    listing: whole,
                    errors,
                }
                .to_error()),
            });
        };
        let second = Failure { listing, errors };
        Ok(Err(second.explain(&first, &recipe.source.folder)))
    }

    /// Leaves the listing and its executable in the entry, unless they are there already.
    /// The inner error is what rustc said.
    fn compile(
        &self,
        recipe: &Recipe,
        entry: &Entry,
        outdated: Option<&Cached>,
        listing: &Listing,
    ) -> Result<Result<(), Vec<Diagnostic>>> {
        if let Some(outdated) = outdated {
            if outdated.text == listing.text && self.is_by_this_compiler(outdated)? {
                return Ok(Ok(()));
            }
        }
        entry.empty();
        entry.write_source(&listing.text)?;
        let arguments = compiler::arguments(&recipe.source.edition, recipe.checks);
        self.compiler
            .compile(entry.folder.path(), &arguments, entry.shared_lock()?)
    }
}

fn request(recipe: &Recipe, keep: Keep, layout: Layout) -> Request<'_> {
    Request {
        manifest: recipe.source.manifest.path(),
        main: recipe.source.main.path(),
        edition: &recipe.source.edition,
        keep,
        layout,
    }
}

fn bundled(recipe: &Recipe, entry: &Entry, cached: Cached) -> Bundled {
    Bundled {
        origin: recipe.source.main.clone(),
        text: cached.text,
        file: entry.source(),
        lines: cached.stamp.lines,
        has_everything: cached.stamp.has_everything,
    }
}
