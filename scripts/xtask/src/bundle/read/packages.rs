//! Follows path dependencies from manifest to manifest, and turns on features as Cargo does.

use super::manifest::{self, Dependency, Manifest};
use crate::bundle::inputs::Inputs;
use anyhow::{bail, ensure, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub type PackageId = usize;
pub const PROBLEM: PackageId = 0;

pub struct Package {
    pub manifest: Manifest,
    /// All that any of its dependents turn on.
    pub features: Vec<String>,
    /// The path dependencies in use, by their key in the manifest.
    pub dependencies: BTreeMap<String, PackageId>,
    /// The keys of the optional dependencies that a feature has turned on.
    chosen: BTreeSet<String>,
}

/// The problem's package, and then all that it depends on.
pub fn read(problem: &Path, inputs: &mut Inputs) -> Result<Vec<Package>> {
    let mut graph = Graph {
        packages: Vec::new(),
        inputs,
        has_grown: false,
    };
    graph.add(problem)?;
    let manifest = &graph.packages[PROBLEM].manifest;
    if let Err(reason) = check_problem(manifest) {
        bail!("{}: {reason}", graph.inputs.shown(problem));
    }
    // A feature can turn on a dependency, which can turn on a feature of a package already seen.
    while std::mem::take(&mut graph.has_grown) {
        for id in 0..graph.packages.len() {
            graph.apply_features(id);
            graph.apply_dependencies(id)?;
        }
    }
    Ok(graph.packages)
}

/// A library may list what the judge lacks, as long as the needed code does not use it. A problem
/// may not.
fn check_problem(manifest: &Manifest) -> Result<()> {
    for dependency in &manifest.dependencies {
        ensure!(
            dependency.manifest.is_some(),
            "it depends on the crate `{}`, but the judge has only std",
            dependency.key
        );
    }
    ensure!(
        !manifest.has_binary_elsewhere,
        "it has a [[bin]] elsewhere, but the solution is src/main.rs"
    );
    ensure!(
        manifest.features.get("default").map_or(true, Vec::is_empty),
        "it has default features, but the judge turns none on"
    );
    match manifest.obstacle {
        Some(obstacle) => bail!("it {obstacle}"),
        None => Ok(()),
    }
}

struct Graph<'a> {
    packages: Vec<Package>,
    inputs: &'a mut Inputs,
    has_grown: bool,
}

impl Graph<'_> {
    fn add(&mut self, path: &Path) -> Result<PackageId> {
        if let Some(known) = self
            .packages
            .iter()
            .position(|known| known.manifest.path == path)
        {
            return Ok(known);
        }
        self.packages.push(Package {
            manifest: manifest::read(path, self.inputs)?,
            features: Vec::new(),
            dependencies: BTreeMap::new(),
            chosen: BTreeSet::new(),
        });
        self.has_grown = true;
        Ok(self.packages.len() - 1)
    }

    fn apply_features(&mut self, id: PackageId) {
        for feature in self.packages[id].features.clone() {
            match self.packages[id].manifest.features.get(&feature).cloned() {
                Some(implied) => implied.iter().for_each(|entry| self.turn_on(id, entry)),
                // An optional dependency is a feature too.
                None => self.choose(id, &feature),
            }
        }
    }

    fn apply_dependencies(&mut self, id: PackageId) -> Result<()> {
        for dependency in self.packages[id].manifest.dependencies.clone() {
            let is_on =
                !dependency.is_optional || self.packages[id].chosen.contains(&dependency.key);
            let (true, Some(path)) = (is_on, &dependency.manifest) else {
                continue;
            };
            let target = self.add(path)?;
            let features = self.requested_features(&dependency, target);
            ensure!(
                features.is_empty() || !dependency.is_for_some_targets,
                "{}: it turns on features of `{}` for some targets only, which cannot be bundled",
                self.inputs.shown(&self.packages[id].manifest.path),
                dependency.key
            );
            for feature in features {
                self.turn_on(target, &feature);
            }
            self.has_grown |= self.packages[id]
                .dependencies
                .insert(dependency.key, target)
                .is_none();
        }
        Ok(())
    }

    fn requested_features(&self, dependency: &Dependency, target: PackageId) -> Vec<String> {
        let mut features = dependency.features.clone();
        if dependency.has_default_features
            && self.packages[target]
                .manifest
                .features
                .contains_key("default")
        {
            features.push("default".to_owned());
        }
        features
    }

    /// `entry` is `feature`, `dep:key`, `key/feature` or `key?/feature`.
    fn turn_on(&mut self, id: PackageId, entry: &str) {
        if let Some(key) = entry.strip_prefix("dep:") {
            self.choose(id, key);
        } else if let Some((key, feature)) = entry.split_once('/') {
            if self.is_optional(id, key) {
                self.choose(id, key);
                self.turn_on(id, key);
            }
            if let Some(&target) = self.packages[id]
                .dependencies
                .get(key.trim_end_matches('?'))
            {
                self.turn_on(target, feature);
            }
        } else if !self.packages[id].features.iter().any(|on| on == entry) {
            self.packages[id].features.push(entry.to_owned());
            self.has_grown = true;
        }
    }

    fn is_optional(&self, id: PackageId, key: &str) -> bool {
        let dependencies = &self.packages[id].manifest.dependencies;
        dependencies
            .iter()
            .any(|listed| listed.key == key && listed.is_optional)
    }

    fn choose(&mut self, id: PackageId, key: &str) {
        let is_new = self.packages[id].chosen.insert(key.to_owned());
        self.has_grown |= is_new;
    }
}
