//! Creates problems and their helpers from `scripts/templates`. Nothing is ever overwritten.

use super::{find, folder_of, manifest_of, samples, Helper, ProblemId, Settings};
use crate::workspace::{Location, Workspace};
use anyhow::{ensure, Context, Result};
use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;
use toml_edit::{DocumentMut, Item};

#[derive(Clone, Copy, PartialEq)]
pub enum Creation {
    Created,
    Existed,
}

pub fn problem(workspace: &Workspace, id: &ProblemId, settings: &Settings) -> Result<Creation> {
    let folder = folder_of(workspace, id);
    if find::is_problem(workspace, id) {
        return Ok(Creation::Existed);
    }
    ensure!(!folder.exists(), "{}", find::lacks_manifest(id));
    let main = fill(&workspace.template("main.rs"), id, settings)?;
    let manifest = manifest(workspace, id, settings)?;

    // The folder appears whole or not at all: half a crate would stop Cargo for every problem.
    let stage = || -> std::io::Result<()> {
        let staging = tempfile::Builder::new()
            .prefix(".new-")
            .tempdir_in(workspace.root())?;
        let staged = staging.path().join("problem");
        fs::create_dir_all(staged.join("src"))?;
        fs::write(staged.join("Cargo.toml"), manifest)?;
        fs::write(staged.join("src/main.rs"), main)?;
        fs::rename(staged, &folder)
    };
    stage().with_context(|| format!("cannot create {folder}"))?;
    samples::folder(workspace, id).create_folder()?;
    Ok(Creation::Created)
}

fn fill(template: &Location, id: &ProblemId, settings: &Settings) -> Result<String> {
    Ok(template
        .read()?
        .replace("{{number}}", id.first_solution().short())
        .replace("{{time-limit-ms}}", &settings.time_limit_ms.to_string())
        .replace("{{memory-limit-mb}}", &settings.memory_limit_mb.to_string()))
}

fn manifest(workspace: &Workspace, id: &ProblemId, settings: &Settings) -> Result<String> {
    let template = workspace.template("manifest.toml");
    let text = fill(&template, id, settings)?.replace("{{title}}", "\"\"");
    let mut manifest: DocumentMut = text
        .parse()
        .with_context(|| format!("{template} does not give valid TOML"))?;
    manifest["package"]["name"] = toml_edit::value(id.to_string());
    if find::is_problem(workspace, &id.first_solution()) {
        let first: DocumentMut = manifest_of(workspace, &id.first_solution())
            .read()?
            .parse()?;
        for key in ["edition", "rust-version"] {
            if let Some(own) = first["package"].get(key).and_then(Item::as_str) {
                manifest["package"][key] = toml_edit::value(own);
            }
        }
    }
    let judge = &mut manifest["package"]["metadata"]["judge"];
    judge["title"] = toml_edit::value(&settings.title);
    if let Some(tolerance) = settings.tolerance {
        judge["tolerance"] = toml_edit::value(tolerance);
    }
    if let Some(tolerance) = settings.absolute_tolerance {
        judge["absolute-tolerance"] = toml_edit::value(tolerance);
    }
    if settings.interactive {
        judge["interactive"] = toml_edit::value(true);
    }
    Ok(manifest.to_string())
}

/// Adds the helper's skeleton, and the manifest entry that shows it to Cargo and to editors.
pub fn helper(workspace: &Workspace, id: &ProblemId, helper: Helper) -> Result<Creation> {
    let source = folder_of(workspace, id).join(helper.file());
    let creation = if source.exists() {
        Creation::Existed
    } else {
        source.create(
            &workspace
                .template(&format!("{}.rs", helper.name()))
                .read()?,
        )?;
        Creation::Created
    };
    let manifest = manifest_of(workspace, id);
    let text = manifest.read()?;
    if !text.contains(helper.file()) {
        let (name, path) = (helper.name(), helper.file());
        manifest.replace(&format!(
            "{text}\n[[example]]\nname = \"{id}-{name}\"\npath = \"{path}\"\n"
        ))?;
    }
    Ok(creation)
}

/// Enters new crates in `Cargo.lock`. The inner error is what Cargo said against it.
pub fn update_lock_file(workspace: &Workspace) -> Result<Result<(), String>> {
    let cargo = Command::new("cargo")
        .args(["update", "--workspace", "--offline", "--quiet"])
        .current_dir(workspace.root())
        .process_group(0) // so that Ctrl-C lets it finish
        .output()
        .context("cannot run cargo. Install Rust from https://rustup.rs")?;
    if cargo.status.success() {
        Ok(Ok(()))
    } else {
        Ok(Err(String::from_utf8_lossy(&cargo.stderr).into_owned()))
    }
}
