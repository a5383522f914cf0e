//! What one `Cargo.toml` says about building its package, with all that it inherits from its
//! workspace.

use crate::bundle::inputs::{normalized, Inputs};
use crate::problem::field;
use anyhow::{anyhow, Context, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

pub struct Manifest {
    pub path: PathBuf,
    pub library: Option<Library>,
    pub dependencies: Vec<Dependency>,
    /// What each feature turns on.
    pub features: BTreeMap<String, Vec<String>>,
    /// Why the judge cannot build it, if it cannot.
    pub obstacle: Option<&'static str>,
    pub has_binary_elsewhere: bool,
}

impl Manifest {
    /// An optional dependency is a feature too, unless some feature writes it as `dep:name`.
    pub fn has_feature(&self, name: &str) -> bool {
        let explicit = format!("dep:{name}");
        let is_hidden = self.features.values().any(|list| list.contains(&explicit));
        self.features.contains_key(name) || (self.is_optional(name) && !is_hidden)
    }

    pub fn is_optional(&self, key: &str) -> bool {
        let mut listed = self.dependencies.iter();
        listed.any(|listed| listed.key == key && listed.is_optional)
    }
}

pub struct Library {
    pub name: String,
    pub path: PathBuf,
}

#[derive(Clone)]
pub struct Dependency {
    /// Its name in the manifest.
    pub key: String,
    /// Whether code calls it by `key`, rather than by the name of its library.
    pub is_renamed: bool,
    /// `None` if it comes from a registry or from git.
    pub manifest: Option<PathBuf>,
    pub features: Vec<String>,
    pub has_default_features: bool,
    pub is_optional: bool,
    pub is_for_some_targets: bool,
}

pub fn read(path: &Path, with_dev_dependencies: bool, inputs: &mut Inputs) -> Result<Manifest> {
    let manifest = parse(path, inputs)?;
    let folder = path.parent().unwrap_or(path);
    let binaries = list(manifest.get("bin"));
    let mut listed = dependencies(&manifest, "dependencies", path, inputs)?;
    if with_dev_dependencies {
        listed.extend(dependencies(&manifest, "dev-dependencies", path, inputs)?);
    }
    Ok(Manifest {
        path: path.to_owned(),
        library: library(&manifest, folder, inputs),
        dependencies: listed,
        features: entries(manifest.get("features"))
            .map(|(name, implied)| (name.clone(), strings(Some(implied))))
            .collect(),
        obstacle: obstacle(&manifest, folder, inputs),
        has_binary_elsewhere: binaries
            .iter()
            .filter_map(|binary| binary.get("path")?.as_str())
            .any(|path| normalized(&folder.join(path)) != folder.join("src/main.rs")),
    })
}

fn parse(path: &Path, inputs: &mut Inputs) -> Result<Value> {
    let text = inputs.read_clean(path)?;
    toml::from_str(&text).with_context(|| format!("cannot read {}", inputs.shown(path)))
}

fn library(manifest: &Value, folder: &Path, inputs: &mut Inputs) -> Option<Library> {
    let given = field(manifest, "lib.path").and_then(Value::as_str);
    let path = folder.join(given.unwrap_or("src/lib.rs"));
    let name = field(manifest, "lib.name").or(field(manifest, "package.name"))?;
    let name = name.as_str()?.replace('-', "_");
    (given.is_some() || inputs.exists(&path)).then_some(Library { name, path })
}

fn obstacle(manifest: &Value, folder: &Path, inputs: &mut Inputs) -> Option<&'static str> {
    let has_build_script = match field(manifest, "package.build") {
        Some(setting) => setting.as_bool() != Some(false),
        None => inputs.exists(&folder.join("build.rs")),
    };
    if has_build_script {
        Some("has a build script (build.rs), but the judge runs none")
    } else if flag(manifest, "lib.proc-macro") == Some(true) {
        Some("is a procedural macro, but the judge compiles a single file")
    } else {
        None
    }
}

fn dependencies(
    manifest: &Value,
    table: &str,
    path: &Path,
    inputs: &mut Inputs,
) -> Result<Vec<Dependency>> {
    let folder = path.parent().unwrap_or(path);
    let mut tables = vec![(manifest.get(table), false)];
    for (_, target) in entries(manifest.get("target")) {
        tables.push((target.get(table), true));
    }
    let mut found = Vec::new();
    for (table, is_for_some_targets) in tables {
        for (key, entry) in entries(table) {
            let listed = dependency(key, entry, folder, inputs);
            found.push(Dependency {
                is_for_some_targets,
                ..listed.with_context(|| inputs.shown(path))?
            });
        }
    }
    Ok(found)
}

fn dependency(key: &str, entry: &Value, folder: &Path, inputs: &mut Inputs) -> Result<Dependency> {
    let own = as_written(key, entry, folder);
    if flag(entry, "workspace") != Some(true) {
        return Ok(own);
    }
    let (workspace_folder, workspace) = workspace(folder, inputs)?;
    let shared = field(&workspace, "workspace.dependencies")
        .and_then(|shared| shared.get(key))
        .with_context(|| format!("`{key}` is not in [workspace.dependencies]"))?;
    let mut inherited = as_written(key, shared, &workspace_folder);
    inherited.features.extend(own.features);
    inherited.is_optional = own.is_optional;
    inherited.has_default_features |= default_features(entry) == Some(true);
    Ok(inherited)
}

fn as_written(key: &str, entry: &Value, folder: &Path) -> Dependency {
    let path = entry.get("path").and_then(Value::as_str);
    Dependency {
        key: key.to_owned(),
        is_renamed: entry.get("package").is_some(),
        manifest: path.map(|path| normalized(&folder.join(path).join("Cargo.toml"))),
        features: strings(entry.get("features")),
        has_default_features: default_features(entry) != Some(false),
        is_optional: flag(entry, "optional") == Some(true),
        is_for_some_targets: false,
    }
}

fn default_features(entry: &Value) -> Option<bool> {
    flag(entry, "default-features").or(flag(entry, "default_features"))
}

/// The folder and the manifest of the workspace that a package in `folder` belongs to.
fn workspace(folder: &Path, inputs: &mut Inputs) -> Result<(PathBuf, Value)> {
    for outer in folder.ancestors() {
        let path = outer.join("Cargo.toml");
        if !inputs.exists(&path) {
            continue;
        }
        let manifest = parse(&path, inputs)?;
        if manifest.get("workspace").is_some() {
            return Ok((outer.to_owned(), manifest));
        }
        if let Some(given) = field(&manifest, "package.workspace").and_then(Value::as_str) {
            let root = normalized(&outer.join(given));
            let manifest = parse(&root.join("Cargo.toml"), inputs)?;
            return Ok((root, manifest));
        }
    }
    Err(anyhow!("it inherits from a workspace, but is in none"))
}

fn flag(value: &Value, dotted: &str) -> Option<bool> {
    field(value, dotted)?.as_bool()
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table
        .and_then(Value::as_table)
        .into_iter()
        .flat_map(Table::iter)
}

fn list(array: Option<&Value>) -> &[Value] {
    array.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn strings(array: Option<&Value>) -> Vec<String> {
    list(array)
        .iter()
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect()
}
