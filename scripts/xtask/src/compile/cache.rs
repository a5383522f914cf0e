//! Keeps built programs in `target/judge/PROBLEM/PROGRAM/`, one folder for each:
//!
//! | file | holds |
//! | --- | --- |
//! | `Main.rs`, `Main` | the bundled source, and the executable |
//! | `stamp.json` | what they were made from. It is written last, so it vouches for both |
//! | `lock` | nothing. It is locked while the entry is in use, and its date is the last use |

use super::compiler::EXECUTABLE;
use crate::bundle::{Inputs, LineMap, FILE_NAME};
use crate::workspace::Location;
use anyhow::{Context, Result};
use rustix::fs::{flock, FlockOperation};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::time::SystemTime;

const STAMP: &str = "stamp.json";
pub(super) const LOCK: &str = "lock";

#[derive(Deserialize, Serialize)]
pub struct Stamp {
    /// How the program was built, apart from its sources and the compiler's version.
    pub method: String,
    pub compiler: String,
    pub text_hash: u64,
    pub inputs: Inputs,
    pub lines: LineMap,
    pub has_everything: bool,
}

/// What an entry holds, beside its executable.
pub struct Cached {
    pub stamp: Stamp,
    pub text: String,
}

/// One program's folder. No other command can use it while this value lives.
pub struct Entry {
    pub folder: Location,
    lock: File,
}

impl Entry {
    /// Waits for any other command that is using it.
    pub fn lock(folder: Location) -> Result<Self> {
        folder.create_folder()?;
        let locked = Self::open(&folder, FlockOperation::LockExclusive);
        let entry = locked.with_context(|| format!("cannot lock {folder}"))?;
        entry.lock.set_modified(SystemTime::now())?;
        Ok(entry)
    }

    /// `None` if it is in use.
    pub fn try_lock(folder: &Location) -> Option<Self> {
        Self::open(folder, FlockOperation::NonBlockingLockExclusive).ok()
    }

    fn open(folder: &Location, operation: FlockOperation) -> Result<Self> {
        let lock = File::create(folder.join(LOCK))?;
        flock(&lock, operation)?;
        Ok(Self {
            folder: folder.clone(),
            lock,
        })
    }

    pub fn shared_lock(&self) -> Result<File> {
        Ok(self.lock.try_clone()?)
    }

    pub fn source(&self) -> Location {
        self.folder.join(FILE_NAME)
    }

    pub fn executable(&self) -> Location {
        self.folder.join(EXECUTABLE)
    }

    /// `None` if the entry is empty or damaged, or was built by another method.
    pub fn read(&self, method: &str) -> Option<Cached> {
        let stamp: Stamp = serde_json::from_slice(&fs::read(self.folder.join(STAMP)).ok()?).ok()?;
        let text = fs::read_to_string(self.source()).ok()?;
        let is_whole =
            xtask_text::hash(text.as_bytes()) == stamp.text_hash && self.executable().exists();
        (is_whole && stamp.method == method).then_some(Cached { stamp, text })
    }

    pub fn write_source(&self, text: &str) -> Result<()> {
        fs::write(self.source(), text).with_context(|| format!("cannot write {}", self.source()))
    }

    pub fn write_stamp(&self, stamp: &Stamp) -> Result<()> {
        let file = self.folder.join(STAMP);
        fs::write(&file, serde_json::to_vec(stamp)?).with_context(|| format!("cannot write {file}"))
    }

    /// The lock stays, as another command may be waiting for it.
    pub fn empty(&self) {
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if file.file_name() != LOCK {
                fs::remove_file(file.path()).ok();
            }
        }
    }
}
