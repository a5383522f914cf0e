//! Waits for a save. It polls by path, which also sees editors that save by renaming, and Windows drives on WSL.

use crate::compile::last_inputs;
use crate::problem::samples_folder;
use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use walkdir::WalkDir;

type Snapshot = BTreeMap<PathBuf, [i64; 4]>;

pub struct Watcher<'a> {
    problems: &'a [String],
    /// Every file that has gone into a submission. A compile error makes the cache forget them.
    included: BTreeSet<PathBuf>,
}

impl<'a> Watcher<'a> {
    pub fn new(problems: &'a [String]) -> Self {
        Self {
            problems,
            included: BTreeSet::new(),
        }
    }

    pub fn snapshot(&mut self) -> Snapshot {
        self.included
            .extend(self.problems.iter().flat_map(|name| last_inputs(name)));
        let folders = self
            .problems
            .iter()
            .flat_map(|name| [name.into(), samples_folder(name)])
            .chain(["common".into()]);
        let entries = folders
            .flat_map(|folder| WalkDir::new(folder).follow_links(true))
            .flatten();
        // Editors' swap and backup files must not set it off.
        let is_watched = |path: &Path| {
            let hidden = path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            !hidden
                && path.extension().is_some_and(|extension| {
                    ["rs", "toml", "in", "out"].iter().any(|e| extension == *e)
                })
        };
        let paths = entries
            .map(walkdir::DirEntry::into_path)
            .filter(|path| is_watched(path));
        let stamp = |path: PathBuf| {
            let file = path.metadata().ok()?;
            Some((
                path,
                [
                    file.ctime(),
                    file.ctime_nsec(),
                    file.size() as i64,
                    file.ino() as i64,
                ],
            ))
        };
        paths
            .chain(self.included.iter().cloned())
            .filter_map(stamp)
            .collect()
    }

    /// Returns once something has changed and then stayed still, since a save may take several steps.
    pub fn wait_for_change(&mut self, before: &Snapshot) {
        let mut previous = None;
        loop {
            std::thread::sleep(Duration::from_millis(40 + 2 * self.problems.len() as u64));
            let now = self.snapshot();
            if now != *before && previous.as_ref() == Some(&now) {
                return;
            }
            previous = Some(now);
        }
    }
}
