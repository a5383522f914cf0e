//! Finds the problems that a user means.

use super::{field, folder_of, manifest_of, read_manifest, ProblemId};
use crate::workspace::Workspace;
use anyhow::{bail, ensure, Context, Result};
use std::fs;
use std::path::Path;

/// What the root holds.
#[derive(Default)]
pub struct Survey {
    pub problems: Vec<ProblemId>,
    pub strays: Vec<Stray>,
}

/// A folder that Cargo takes for a problem, and cannot load. It stops every Cargo command.
pub struct Stray {
    pub folder: String,
    pub fault: StrayFault,
}

pub enum StrayFault {
    NoManifest,
    /// It cannot be a crate's name, as `boj1000 copy` cannot.
    BadName,
    /// Its package still has the name of the problem that it was copied from.
    CopyOf(ProblemId),
}

pub fn survey(workspace: &Workspace) -> Result<Survey> {
    let mut survey = Survey::default();
    for entry in fs::read_dir(workspace.root()).context("cannot list the problems")? {
        let folder = entry?.file_name().to_string_lossy().into_owned();
        match classify(workspace, &folder) {
            Ok(id) => survey.problems.push(id),
            Err(fault)
                if ProblemId::is_member_name(&folder) && workspace.at(&folder).path().is_dir() =>
            {
                survey.strays.push(Stray { folder, fault });
            }
            Err(_) => {}
        }
    }
    survey.problems.sort();
    survey.strays.sort_by(|a, b| a.folder.cmp(&b.folder));
    Ok(survey)
}

fn classify(workspace: &Workspace, folder: &str) -> Result<ProblemId, StrayFault> {
    let id = ProblemId::of_folder(folder).ok_or(StrayFault::BadName)?;
    if !is_problem(workspace, &id) {
        return Err(StrayFault::NoManifest);
    }
    match original_of(workspace, &id) {
        Some(original) => Err(StrayFault::CopyOf(original)),
        None => Ok(id),
    }
}

fn original_of(workspace: &Workspace, id: &ProblemId) -> Option<ProblemId> {
    let location = manifest_of(workspace, id);
    // Parsing every manifest would take seconds in a large workspace.
    if location.read().ok()?.contains(&format!("name = \"{id}\"")) {
        return None;
    }
    let manifest = read_manifest(&location).ok()?;
    let package = ProblemId::of_folder(field(&manifest, "package.name")?.as_str()?)?;
    Some(package).filter(|package| package != id && is_problem(workspace, package))
}

pub fn is_problem(workspace: &Workspace, id: &ProblemId) -> bool {
    manifest_of(workspace, id).exists()
}

/// The problem for a name (`boj9328`, `9328`, `boj9328/`), or for a path into its folder.
pub fn named(workspace: &Workspace, argument: &str) -> Result<ProblemId> {
    let path = workspace.typed_in().join(argument);
    let name = ProblemId::typed(argument.trim_end_matches('/'));
    // A name stands for a folder beside the user only if a crate is there.
    let Some(id) = name.filter(|_| !path.join("Cargo.toml").exists()) else {
        ensure!(path.exists(), "there is no problem or folder {argument:?}");
        let id = containing(workspace, &path)?;
        return id.with_context(|| format!("{argument:?} is not in a problem's folder"));
    };
    if is_problem(workspace, &id) {
        return Ok(id);
    }
    ensure!(
        !folder_of(workspace, &id).exists(),
        "{}",
        lacks_manifest(&id)
    );
    if path.exists() {
        if let Some(around) = containing(workspace, &path)? {
            return Ok(around);
        }
    }
    let example = if id.is_well_formed() {
        id.short()
    } else {
        "1000"
    };
    let new = workspace.script("new");
    bail!("there is no problem {argument:?}. To start one: {new} {example}")
}

pub(super) fn lacks_manifest(id: &ProblemId) -> String {
    format!("{id} exists, but has no Cargo.toml. Delete it, or move it away")
}

/// The problem whose folder, or whose samples' folder, holds `path`. A crate that only looks like
/// one of this workspace's is an error, or the wrong solution would be judged.
pub fn containing(workspace: &Workspace, path: &Path) -> Result<Option<ProblemId>> {
    let path = path.canonicalize()?;
    for folder in path
        .ancestors()
        .take_while(|&folder| folder != workspace.root())
    {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if folder.parent() == Some(workspace.samples().path()) {
            return Ok(ProblemId::typed(&name).filter(|id| is_problem(workspace, id)));
        }
        let Some(id) = ProblemId::of_folder(&name) else {
            continue;
        };
        let at_root = folder_of(workspace, &id).path().canonicalize();
        if at_root.is_ok_and(|at_root| at_root == folder) && is_problem(workspace, &id) {
            return Ok(Some(id));
        }
        ensure!(
            !(ProblemId::is_member_name(&name) && folder.join("Cargo.toml").exists()),
            "{} is not one of the problems, which lie directly in {}",
            folder.display(),
            workspace.root().display()
        );
    }
    Ok(None)
}
