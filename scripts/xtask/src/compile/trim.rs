//! Keeps the cache within its size, by emptying the entries that have gone unused the longest.

use super::cache::{Entry, LOCK};
use crate::workspace::Location;
use anyhow::Result;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::time::SystemTime;
use walkdir::WalkDir;

/// Room for about a thousand programs.
const TRIMMED_BYTES: u64 = 400 << 20;
/// Measuring a full cache takes as long as a compile, so it waits until this much has been built.
const BYTES_BETWEEN_TRIMS: u64 = 32 << 20;

struct Usage {
    folder: Location,
    last_used: SystemTime,
    bytes: u64,
}

/// Notes that `entry` has just been built, and trims the cache if that is due.
pub fn after_build(cache: &Location, entry: &Entry) -> Result<()> {
    let tally = cache.join("built-since-trim");
    // A lost or damaged tally only brings the next trim forward.
    let earlier: Option<u64> = tally.read().ok().and_then(|text| text.parse().ok());
    let mut built = earlier.unwrap_or(BYTES_BETWEEN_TRIMS) + bytes_in(&entry.folder);
    if built >= BYTES_BETWEEN_TRIMS {
        trim(cache)?;
        built = 0;
    }
    Ok(fs::write(tally, built.to_string())?)
}

fn trim(cache: &Location) -> Result<()> {
    let mut entries: Vec<Usage> = Vec::new();
    for found in WalkDir::new(cache)
        .min_depth(2)
        .max_depth(2)
        .into_iter()
        .flatten()
    {
        let folder = cache.join(found.path().strip_prefix(cache)?);
        if let Ok(lock) = File::open(folder.join(LOCK)) {
            entries.push(Usage {
                last_used: lock.metadata()?.modified()?,
                bytes: bytes_in(&folder),
                folder,
            });
        }
    }
    entries.sort_by_key(|usage| usage.last_used);
    let mut total: u64 = entries.iter().map(|usage| usage.bytes).sum();
    for usage in entries {
        if total <= TRIMMED_BYTES {
            break;
        }
        if let Some(entry) = Entry::try_lock(&usage.folder) {
            entry.empty();
            total -= usage.bytes;
        }
    }
    Ok(())
}

/// The room that the folder's files take on the disk.
fn bytes_in(folder: &Location) -> u64 {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let sizes = files.filter_map(|file| file.metadata().ok());
    sizes.map(|size| size.len().max(size.blocks() * 512)).sum()
}
