//! Waits for a save. It polls by path, which also sees editors that save by renaming, and Windows
//! drives on WSL.

use crate::problem::samples::is_sample_file;
use crate::workspace::Location;
use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use walkdir::{DirEntry, WalkDir};

#[derive(Clone, Copy, PartialEq)]
struct Version {
    changed: SystemTime,
    size: u64,
    inode: u64,
}

pub struct Watcher {
    folders: Vec<Location>,
    /// Every file that has gone into a build, wherever it lies.
    files: BTreeSet<PathBuf>,
    /// As things were when the last check began.
    before: BTreeMap<PathBuf, Version>,
    check_began: SystemTime,
}

impl Watcher {
    pub fn new(folders: Vec<Location>) -> Self {
        Self {
            folders,
            files: BTreeSet::new(),
            before: BTreeMap::new(),
            check_began: UNIX_EPOCH,
        }
    }

    /// Call it just before a check, so that a save during the check counts.
    pub fn mark(&mut self) {
        self.check_began = SystemTime::now();
        self.before = self.snapshot();
    }

    /// Also watches these, which the check has turned out to use.
    pub fn add_files(&mut self, files: BTreeSet<PathBuf>) {
        for file in &files - &self.files {
            if let Some(version) =
                version(&file).filter(|version| version.changed < self.check_began)
            {
                self.before.insert(file.clone(), version);
            }
            self.files.insert(file);
        }
    }

    /// Returns once something has changed and then stayed still, since a save may take several steps.
    pub fn wait_for_change(&self) {
        let mut previous = None;
        loop {
            std::thread::sleep(Duration::from_millis(40 + self.folders.len() as u64));
            let now = self.snapshot();
            if now != self.before && previous.as_ref() == Some(&now) {
                return;
            }
            previous = Some(now);
        }
    }

    fn snapshot(&self) -> BTreeMap<PathBuf, Version> {
        let walks = self
            .folders
            .iter()
            .flat_map(|folder| WalkDir::new(folder).follow_links(true));
        let found = walks.flatten().filter(is_watched).map(DirEntry::into_path);
        let paths = found.chain(self.files.iter().cloned());
        paths
            .filter_map(|path| version(&path).map(|version| (path, version)))
            .collect()
    }
}

/// Editors' swap and backup files must not set it off.
fn is_watched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_source = name.ends_with(".rs") || name.ends_with(".toml");
    !name.starts_with('.') && (is_source || is_sample_file(&entry.path().to_string_lossy()))
}

fn version(path: &Path) -> Option<Version> {
    let file = path.metadata().ok()?;
    Some(Version {
        changed: UNIX_EPOCH + Duration::new(file.ctime() as u64, file.ctime_nsec() as u32),
        size: file.size(),
        inode: file.ino(),
    })
}
