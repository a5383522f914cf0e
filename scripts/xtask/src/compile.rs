//! Bundles a program and compiles it with the judge's command, unless nothing has changed.

use crate::bundle::{bundle, hash, CompileError, Inputs, Keep, LineMap, Listing, FILE_NAME};
use crate::problem::Problem;
use anyhow::{ensure, Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use tempfile::TempPath;

pub const CACHE: &str = "target/judge";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Submission,
    /// The submission with debug assertions, and so with overflow checks.
    Debug,
    Checker,
    Naive,
    Generator,
}

impl Role {
    pub fn source(self, problem: &Problem) -> PathBuf {
        problem.file(match self {
            Self::Submission | Self::Debug => "src/main.rs",
            Self::Checker => "checker.rs",
            Self::Naive => "stress/naive.rs",
            Self::Generator => "stress/generate.rs",
        })
    }

    fn folder(self, problem: &str) -> PathBuf {
        Path::new(CACHE)
            .join(problem)
            .join(format!("{self:?}").to_lowercase())
    }
}

pub struct Program {
    /// A link of its own, which a rebuild by another command cannot replace.
    pub executable: TempPath,
    pub text: String,
    pub text_path: PathBuf,
    pub lines: LineMap,
}

/// What the cached executable was made from.
#[derive(Deserialize, Serialize)]
struct Stamp {
    recipe: String,
    compiler: String,
    text: u64,
    inputs: Inputs,
    lines: LineMap,
}

/// The judge's command, to be run in the folder of `Main.rs`.
pub fn judge_command(edition: &str) -> Command {
    let mut command = rustc();
    command.args(["--edition", edition, "-O", "-o", "Main", FILE_NAME]);
    command
}

fn rustc() -> Command {
    Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
}

static COMPILER: Mutex<Option<String>> = Mutex::new(None);

/// Starts asking rustc for its version, which takes about as long as the rest of a cached check.
pub fn notice_compiler() {
    *COMPILER.lock().unwrap() = None;
    std::thread::spawn(compiler);
}

fn compiler() -> Result<String> {
    let mut known = COMPILER.lock().unwrap();
    if known.is_none() {
        let output = rustc()
            .arg("-vV")
            .output()
            .context("cannot run rustc. Install Rust from https://rustup.rs")?;
        ensure!(
            output.status.success(),
            "rustc does not work: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        *known = Some(String::from_utf8_lossy(&output.stdout).into());
    }
    Ok(known.clone().unwrap_or_default())
}

/// The program's executable is linked into `scratch`.
pub fn build(problem: &Problem, role: Role, scratch: &Path) -> Result<Program> {
    let folder = role.folder(&problem.name);
    let (text_path, executable, stamp_path) = (
        folder.join(FILE_NAME),
        folder.join("Main"),
        folder.join("stamp.json"),
    );
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let lock = File::create(folder.join("lock"))?;
    // SAFETY: the descriptor is open.
    ensure!(
        unsafe { libc::flock(lock.as_raw_fd(), libc::LOCK_EX) } == 0,
        "cannot lock {}",
        folder.display()
    );

    let mut command = judge_command(&problem.edition);
    command.args(match role {
        Role::Debug => &["-Cdebug-assertions=on", "-Cdebuginfo=1"][..],
        Role::Naive => &["-Coverflow-checks=on"], // or a wrapped result would be saved as the answer
        _ => &[],
    });
    let bundler = std::env::current_exe()
        .and_then(fs::metadata)
        .and_then(|this| this.modified())
        .ok();
    let recipe = format!("{command:?} {bundler:?}");
    // rustc shares the lock, so that it stays held if this process is killed first.
    command.current_dir(&folder).stdin(lock.try_clone()?);

    let old_text = fs::read_to_string(&text_path).unwrap_or_default();
    let old = read_stamp(&folder)
        .filter(|old| old.recipe == recipe && old.text == hash(old_text.as_bytes()));
    let is_current =
        |old: &Stamp| executable.exists() && compiler().is_ok_and(|now| now == old.compiler);
    let (text, lines) = match old {
        Some(old) if old.inputs.are_unchanged() && is_current(&old) => (old_text, old.lines),
        _ => {
            let mut compile = |listing: Listing| -> Result<Listing> {
                if listing.text == old_text && old.as_ref().is_some_and(is_current) {
                    return Ok(listing);
                }
                let _ = (fs::remove_file(&stamp_path), fs::remove_file(&executable));
                fs::write(&text_path, &listing.text)?;
                let output = command
                    .output()
                    .or_else(|error| compiler().and(Err(error.into())))?;
                let messages = String::from_utf8_lossy(&output.stderr);
                ensure!(
                    output.status.code().is_some(),
                    "rustc was stopped: {}",
                    output.status
                );
                ensure!(
                    output.status.success(),
                    CompileError(errors_only(&messages, &listing.lines))
                );
                Ok(listing)
            };
            let mut inputs = Inputs::default();
            let needed = bundle(&role.source(problem), Keep::Needed, &mut inputs)?;
            let pruned_size = needed.text.len();
            // What only a macro's expansion spells out can hide a needed module. With them all, the errors are real.
            let Listing { text, lines, .. } = compile(needed).or_else(|error| {
                let whole = bundle(&role.source(problem), Keep::Everything, &mut inputs).ok();
                let whole = whole
                    .filter(|whole| error.is::<CompileError>() && whole.text.len() > pruned_size);
                let note =
                    "the submission holds all of `common`, as a macro hides which modules it needs";
                compile(whole.ok_or(error)?).inspect(|_| eprintln!("note: {note}"))
            })?;
            let stamp = Stamp {
                recipe,
                compiler: compiler()?,
                text: hash(text.as_bytes()),
                inputs,
                lines,
            };
            fs::write(&stamp_path, serde_json::to_vec(&stamp)?)?;
            (text, stamp.lines)
        }
    };
    let link = tempfile::Builder::new()
        .prefix("Main")
        .make_in(scratch, |link| {
            fs::hard_link(&executable, link).or_else(|_| fs::copy(&executable, link).map(drop))
        })?;
    Ok(Program {
        executable: link.into_temp_path(),
        text,
        text_path,
        lines,
    })
}

/// The files that went into a problem's last submission.
pub fn last_inputs(problem: &str) -> Vec<PathBuf> {
    read_stamp(&Role::Submission.folder(problem))
        .into_iter()
        .flat_map(|stamp| stamp.inputs.0.into_keys())
        .collect()
}

fn read_stamp(folder: &Path) -> Option<Stamp> {
    serde_json::from_slice(&fs::read(folder.join("stamp.json")).ok()?).ok()
}

fn errors_only(messages: &str, lines: &LineMap) -> String {
    let errors = messages
        .split_inclusive("\n\n")
        .filter(|message| !message.starts_with("warning"));
    lines.translate_diagnostics(&errors.collect::<String>())
}
