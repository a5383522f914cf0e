//! A problem: its manifest, its programs and its samples.
//!
//! Manifests are read directly. Cargo is not asked, because one broken problem stops it for all.

pub mod create;
pub mod find;
mod id;
mod sample_names;
pub mod samples;

pub use id::ProblemId;

use crate::workspace::{Location, Workspace};
use anyhow::{ensure, Context, Result};
use serde::Deserialize;
use std::time::Duration;
use toml::Value;
use xtask_text::Tolerance;

/// `[package.metadata.judge]`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub url: String,
    pub time_limit_ms: u32,
    pub memory_limit_mb: u32,
    pub tolerance: Option<f64>,
    pub absolute_tolerance: Option<f64>,
    #[serde(default)]
    pub interactive: bool,
    #[serde(default)]
    pub unfinished: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: String::new(),
            url: String::new(),
            time_limit_ms: 1000,
            memory_limit_mb: 256,
            tolerance: None,
            absolute_tolerance: None,
            interactive: false,
            unfinished: false,
        }
    }
}

impl Settings {
    pub fn time_limit(&self) -> Duration {
        Duration::from_millis(self.time_limit_ms.into())
    }

    pub fn memory_limit_bytes(&self) -> u64 {
        u64::from(self.memory_limit_mb) << 20
    }

    pub fn tolerance(&self) -> Option<Tolerance> {
        let absolute = self.absolute_tolerance.map(Tolerance::Absolute);
        absolute.or(self.tolerance.map(Tolerance::AbsoluteOrRelative))
    }

    fn read(manifest: &Value) -> Result<Self> {
        let table =
            field(manifest, "package.metadata.judge").context("no [package.metadata.judge]")?;
        let settings: Self = table
            .clone()
            .try_into()
            .context("in [package.metadata.judge]")?;
        ensure!(
            settings.time_limit_ms > 0 && settings.memory_limit_mb > 0,
            "the limits must be above 0"
        );
        ensure!(
            settings.tolerance.is_none() || settings.absolute_tolerance.is_none(),
            "set either `tolerance` or `absolute-tolerance`, not both"
        );
        let error = settings.tolerance.or(settings.absolute_tolerance);
        ensure!(
            (0.0..1.0).contains(&error.unwrap_or(0.0)),
            "a tolerance must be at least 0 and below 1, such as 1e-6"
        );
        Ok(settings)
    }
}

/// An optional program that helps to judge a solution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Helper {
    Checker,
    Interactor,
    Naive,
    Generator,
}

impl Helper {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Naive => "naive",
            Self::Generator => "generate",
        }
    }

    /// Its source, within a problem's folder.
    pub fn file(self) -> &'static str {
        match self {
            Self::Checker => "checker.rs",
            Self::Interactor => "interactor.rs",
            Self::Naive => "stress/naive.rs",
            Self::Generator => "stress/generate.rs",
        }
    }
}

/// A Rust program, and the crate whose dependencies and edition it has.
#[derive(Clone)]
pub struct Source {
    pub main: Location,
    pub folder: Location,
    pub manifest: Location,
    pub edition: String,
}

pub struct Problem<'a> {
    pub workspace: &'a Workspace,
    pub id: ProblemId,
    pub settings: Settings,
    /// Its own `rust-version`, as opposed to the workspace's.
    pub rust_version: Option<String>,
    edition: String,
}

impl<'a> Problem<'a> {
    pub fn load(workspace: &'a Workspace, id: &ProblemId) -> Result<Self> {
        let location = manifest_of(workspace, id);
        let manifest = read_manifest(&location)?;
        let settings = Settings::read(&manifest).with_context(|| location.to_string())?;
        let edition = edition(workspace, &manifest).with_context(|| location.to_string())?;
        let rust_version = match field(&manifest, "package.rust-version").and_then(Value::as_str) {
            Some(version) => Some(version.to_owned()),
            None if edition == "2024" => Some("1.85".to_owned()),
            None => None,
        };
        Ok(Self {
            workspace,
            id: id.clone(),
            settings,
            rust_version,
            edition,
        })
    }

    pub fn folder(&self) -> Location {
        folder_of(self.workspace, &self.id)
    }

    pub fn solution(&self) -> Source {
        self.source("src/main.rs")
    }

    /// Its own helper, or else that of the problem's first solution.
    pub fn helper(&self, helper: Helper) -> Result<Option<Source>> {
        let own = self.source(helper.file());
        if own.main.exists() {
            return Ok(Some(own));
        }
        let first = self.id.first_solution();
        if !folder_of(self.workspace, &first)
            .join(helper.file())
            .exists()
        {
            return Ok(None);
        }
        Problem::load(self.workspace, &first)?.helper(helper)
    }

    pub fn source(&self, file: &str) -> Source {
        Source {
            main: self.folder().join(file),
            folder: self.folder(),
            manifest: manifest_of(self.workspace, &self.id),
            edition: self.edition.clone(),
        }
    }
}

pub fn folder_of(workspace: &Workspace, id: &ProblemId) -> Location {
    workspace.at(id.to_string())
}

fn manifest_of(workspace: &Workspace, id: &ProblemId) -> Location {
    folder_of(workspace, id).join("Cargo.toml")
}

/// Reads that one setting alone, since the others of an unfinished problem may be wrong too.
pub fn is_unfinished(workspace: &Workspace, id: &ProblemId) -> bool {
    read_manifest(&manifest_of(workspace, id)).is_ok_and(|manifest| {
        field(&manifest, "package.metadata.judge.unfinished") == Some(&Value::Boolean(true))
    })
}

fn read_manifest(location: &Location) -> Result<Value> {
    toml::from_str(&location.read()?).with_context(|| location.to_string())
}

/// The value under a dotted key, such as `package.edition`.
pub fn field<'a>(manifest: &'a Value, dotted: &str) -> Option<&'a Value> {
    dotted
        .split('.')
        .try_fold(manifest, |value, key| value.get(key))
}

/// A setting under `[package]`, which may be inherited from the workspace.
fn package_setting(workspace: &Workspace, manifest: &Value, key: &str) -> Result<Option<String>> {
    let mut setting = field(manifest, &format!("package.{key}")).cloned();
    if setting.as_ref().is_some_and(Value::is_table) {
        let root = read_manifest(&workspace.manifest())?;
        setting = field(&root, &format!("workspace.package.{key}")).cloned();
    }
    Ok(setting.as_ref().and_then(Value::as_str).map(str::to_owned))
}

fn edition(workspace: &Workspace, manifest: &Value) -> Result<String> {
    let edition = package_setting(workspace, manifest, "edition")?.unwrap_or_default();
    ensure!(
        matches!(&*edition, "2021" | "2024"),
        "the edition must be 2021 or 2024"
    );
    if edition == "2024" {
        // Cargo refuses an older one, and then every Cargo command fails, for every problem.
        let version = package_setting(workspace, manifest, "rust-version")?;
        let is_too_old =
            version.is_some_and(|version| alphanumeric_sort::compare_str(version, "1.85").is_lt());
        ensure!(
            !is_too_old,
            "edition 2024 needs Rust 1.85. Replace the line that starts with rust-version by: rust-version = \"1.85\""
        );
    }
    Ok(edition)
}
