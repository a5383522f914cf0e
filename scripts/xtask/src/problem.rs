//! Finds problems and reads their manifests. Cargo is not asked, because one broken problem stops it for all.

use anyhow::{bail, ensure, Context, Result};
use serde::Deserialize;
use std::fs;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// The repository. Paths elsewhere are relative to it, since `main` makes it the current directory.
pub const ROOT_VARIABLE: &str = "BOJ_ROOT";

/// `[package.metadata.judge]`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub url: String,
    pub time_limit_ms: u32,
    pub memory_limit_mb: u32,
    pub tolerance: Option<f64>,
    #[serde(default)]
    pub interactive: bool,
}

pub struct Problem {
    /// The crate and its folder: `boj9328`.
    pub name: String,
    pub edition: String,
    pub settings: Settings,
}

impl Problem {
    pub fn load(name: &str) -> Result<Self> {
        let path = Path::new(name).join("Cargo.toml");
        let manifest = read_manifest(&path)?;
        let read = || {
            refuse_what_the_judge_lacks(name, &manifest)?;
            let table = field(&manifest, "package.metadata.judge")
                .context("no [package.metadata.judge]")?;
            let settings: Settings = table
                .clone()
                .try_into()
                .context("in [package.metadata.judge]")?;
            ensure!(
                settings.time_limit_ms > 0 && settings.memory_limit_mb > 0,
                "the limits must be above 0"
            );
            let tolerance = settings.tolerance.unwrap_or(0.0);
            ensure!(
                (0.0..f64::INFINITY).contains(&tolerance),
                "tolerance must be a finite number, 0 or more"
            );
            Ok(Self {
                name: name.to_owned(),
                edition: edition(&manifest)?,
                settings,
            })
        };
        read().with_context(|| path.display().to_string())
    }

    pub fn file(&self, relative: &str) -> PathBuf {
        Path::new(&self.name).join(relative)
    }

    pub fn samples_folder(&self) -> PathBuf {
        samples_folder(&self.name)
    }
}

pub fn samples_folder(name: &str) -> PathBuf {
    Path::new("samples").join(name.trim_start_matches("boj"))
}

/// The folder name for `boj9328`, `9328` or a path to that folder, as typed in `typed_in`.
pub fn named(argument: &str, typed_in: &Path) -> Result<String> {
    let last = Path::new(argument)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let number = last.trim_start_matches("boj");
    let name = format!("boj{number}");
    if Path::new(&name).is_dir() {
        return Ok(name);
    }
    let number = if number.parse::<u32>().is_ok() {
        number
    } else {
        "NUMBER"
    };
    containing(&typed_in.join(argument)).with_context(|| {
        format!("there is no problem {argument:?}. To start one: ./scripts/new.sh {number}")
    })
}

/// The problem whose folder, or whose samples' folder, holds `path`.
pub fn containing(path: &Path) -> Option<String> {
    let path = path.canonicalize().ok()?;
    let mut parts = path
        .strip_prefix(std::env::current_dir().ok()?)
        .ok()?
        .iter()
        .filter_map(|part| part.to_str());
    let name = match parts.next()? {
        "samples" => format!("boj{}", parts.next()?),
        first => first.to_owned(),
    };
    (name.starts_with("boj") && Path::new(&name).is_dir()).then_some(name)
}

pub fn all() -> Result<Vec<String>> {
    let mut names = file_names(Path::new("."))?;
    names.retain(|name| name.starts_with("boj") && Path::new(name).is_dir());
    Ok(names)
}

/// The names in `folder`, with 2 before 10. A missing folder has none.
pub fn file_names(folder: &Path) -> Result<Vec<String>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| format!("cannot list {}", folder.display()))?;
    let mut names: Vec<String> = entries
        .iter()
        .map(|entry| entry.file_name().to_string_lossy().into())
        .collect();
    names.sort_by_cached_key(|name| {
        let stem = name
            .rsplit_once('.')
            .map_or(name.as_str(), |(stem, _)| stem);
        let runs = stem
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        let width = |run: &[u8]| if run[0].is_ascii_digit() { 40 } else { 0 };
        let padded = runs.map(|run| format!("{:0>1$}", String::from_utf8_lossy(run), width(run)));
        (padded.collect::<String>(), name.clone())
    });
    Ok(names)
}

/// A text file without its BOM.
pub fn read_text(path: &Path) -> Result<String> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

pub fn read_manifest(path: &Path) -> Result<Value> {
    toml::from_str(&read_text(path)?).with_context(|| path.display().to_string())
}

pub fn field<'a>(manifest: &'a Value, dotted: &str) -> Option<&'a Value> {
    dotted
        .split('.')
        .try_fold(manifest, |value, key| value.get(key))
}

/// Refuses whatever would make Cargo's build of the crate in `folder` differ from a lone file's.
pub fn refuse_what_the_judge_lacks(folder: &str, manifest: &Value) -> Result<()> {
    let targets = manifest
        .get("target")
        .and_then(Value::as_table)
        .into_iter()
        .flat_map(Table::values);
    let tables = targets
        .chain([manifest])
        .filter_map(|table| table.get("dependencies")?.as_table());
    for (name, dependency) in tables.flatten() {
        ensure!(
            name == "common",
            "it depends on the crate `{name}`, but the judge has only std"
        );
        ensure!(
            dependency.get("features").is_none(),
            "it turns on features of `common`, but the judge has none"
        );
    }
    let binaries = manifest
        .get("bin")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    let mut paths = binaries.filter_map(|binary| binary.get("path")?.as_str());
    ensure!(
        paths.all(|path| path == "src/main.rs"),
        "it has a [[bin]] elsewhere, but the solution is src/main.rs"
    );
    let defaults = field(manifest, "features.default").and_then(Value::as_array);
    ensure!(
        defaults.map_or(true, Vec::is_empty),
        "it has default features, but the judge turns none on"
    );
    let builds = field(manifest, "package.build").map(|build| build.as_bool() != Some(false));
    let builds = builds.unwrap_or_else(|| Path::new(folder).join("build.rs").exists());
    ensure!(
        !builds,
        "it has a build script (build.rs), but the judge runs none"
    );
    Ok(())
}

fn edition(manifest: &Value) -> Result<String> {
    let mut edition = field(manifest, "package.edition").cloned();
    if edition.as_ref().is_some_and(Value::is_table) {
        edition = field(
            &read_manifest(Path::new("Cargo.toml"))?,
            "workspace.package.edition",
        )
        .cloned();
    }
    match edition.as_ref().and_then(Value::as_str) {
        Some(edition @ ("2021" | "2024")) => Ok(edition.to_owned()),
        _ => bail!("the edition must be 2021 or 2024"),
    }
}
