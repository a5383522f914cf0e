//! Makes one file of a program and the library code that it needs.
//!
//! | step | module     | makes                                                        |
//! | ---- | ---------- | ------------------------------------------------------------ |
//! | 1    | `read`     | a `Program`: the crates that the manifests lead to, as items |
//! | 2    | `choose`   | a `Choice`: which of those items are needed                  |
//! | 3    | `write`    | a `Listing`: the solution, and below it a module per library |
//! | 4    | `line_map` | the user's own places out of those in rustc's messages       |
//!
//! Tokens and items come from the crate in `syntax/`. `index` finds items by name, and `expansion`
//! the macros that a call may run. `mixed_output` refuses a program whose output would be out of
//! order.

mod choose;
mod expansion;
mod index;
mod inputs;
mod line_map;
mod macro_origin;
mod mixed_output;
mod program;
mod read;
mod write;

pub use inputs::Inputs;
pub use line_map::{LineMap, FILE_NAME};

use anyhow::{ensure, Result};
use index::Index;
use mixed_output::Outputs;
use read::Fault;
use std::fmt;
use std::path::Path;

/// The judge's limit on a submission.
const LARGEST_SOURCE: usize = 512 * 1024;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The package whose dependencies the program may use.
    pub manifest: &'a Path,
    pub main: &'a Path,
    /// The one that the bundle will be compiled in.
    pub edition: &'a str,
    pub keep: Keep,
    pub layout: Layout,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Needed,
    /// All of each library that is named at all.
    Everything,
}

/// How library code is laid out.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// No comments, and about a line for each module.
    Compact,
    /// As it was written.
    Readable,
}

pub struct Listing {
    pub text: String,
    pub lines: LineMap,
    /// The size in bytes of all the files that it was chosen from.
    pub source_size: usize,
}

/// The fault is in the user's Rust, as opposed to the command failing.
#[derive(Debug)]
pub struct CompileError(pub String);

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0.trim_end())
    }
}

impl std::error::Error for CompileError {}

/// The inner error is the fault of the user's Rust. The outer one is the command's.
pub fn bundle(request: &Request, inputs: &mut Inputs) -> Result<Result<Listing, CompileError>> {
    let program = match read::read(request.manifest, request.main, inputs) {
        Ok(program) => program,
        Err(Fault::Failure(error)) => return Err(error),
        Err(Fault::Mistake(message)) => return Ok(Err(CompileError(message))),
        // Given that file alone, rustc explains the fault better than a lexer could.
        Err(Fault::Malformed { shown, text }) => {
            let lines = LineMap::of_one_file(shown);
            return Ok(Ok(Listing {
                source_size: text.len(),
                text,
                lines,
            }));
        }
    };
    let index = Index::new(&program);
    let expansions = expansion::expansions(&index);
    let needed = choose::choose(&index, &expansions, Keep::Needed)?;
    let everything = match request.keep {
        Keep::Needed => None,
        Keep::Everything => Some(choose::choose(&index, &expansions, Keep::Everything)?),
    };
    let kept = everything.as_ref().unwrap_or(&needed);
    let outputs = Outputs {
        index: &index,
        expansions: &expansions,
    };
    outputs.refuse_mixture(&needed, kept)?;
    let listing = write::write(&index, &expansions, kept, request, inputs)?;
    Ok(Ok(listing))
}

impl Listing {
    pub fn check_size(&self) -> Result<()> {
        let size = self.text.len();
        ensure!(
            size <= LARGEST_SOURCE,
            "the submission is {size} bytes, over the judge's size limit of 512 KB"
        );
        Ok(())
    }
}
