//! Follows path dependencies from manifest to manifest, and turns on features as Cargo does.

use super::manifest::{self, Dependency, Manifest};
use super::NOT_ON_THE_JUDGE;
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
pub fn read(problem: &Path, is_example: bool, inputs: &mut Inputs) -> Result<Vec<Package>> {
    let mut manifest = manifest::read(problem, false, inputs)?;
    if let Err(reason) = check_problem(&manifest) {
        bail!("{}: {reason}", inputs.shown(problem));
    }
    if is_example {
        manifest = manifest::read(problem, true, inputs)?;
    }
    let mut graph = Graph {
        packages: vec![Package::new(manifest)],
        inputs,
        has_grown: false,
    };
    graph.grow(Targets::Every)?;

    // Only rustc knows which targets the judge is among. That must not decide any feature.
    let certain: Vec<usize> = graph.packages.iter().map(|p| p.features.len()).collect();
    graph.grow(Targets::Some)?;
    for (id, package) in graph.packages.iter().enumerate() {
        if let Some(feature) = package.features.get(*certain.get(id).unwrap_or(&0)) {
            bail!(
                "{}: its feature `{feature}` is turned on for some targets only, which cannot be \
                 bundled. Move the dependency that turns it on from [target] to [dependencies]",
                graph.inputs.shown(&package.manifest.path)
            );
        }
    }
    Ok(graph.packages)
}

impl Package {
    fn new(manifest: Manifest) -> Self {
        Self {
            manifest,
            features: Vec::new(),
            dependencies: BTreeMap::new(),
            chosen: BTreeSet::new(),
        }
    }
}

/// Which dependencies to follow.
#[derive(Clone, Copy, PartialEq)]
enum Targets {
    /// Those that every target has.
    Every,
    /// Those under `[target]` too.
    Some,
}

/// A library may list what the judge lacks, as long as the needed code does not use it. A problem
/// may not.
fn check_problem(manifest: &Manifest) -> Result<()> {
    for dependency in &manifest.dependencies {
        ensure!(
            dependency.manifest.is_some(),
            "the crate `{}` {NOT_ON_THE_JUDGE}",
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
    /// A feature can turn on a dependency, which can turn on a feature of a package already seen.
    fn grow(&mut self, targets: Targets) -> Result<()> {
        self.has_grown = true;
        while std::mem::take(&mut self.has_grown) {
            for id in 0..self.packages.len() {
                self.apply_features(id);
                self.apply_dependencies(id, targets)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path) -> Result<PackageId> {
        if let Some(known) = self
            .packages
            .iter()
            .position(|known| known.manifest.path == path)
        {
            return Ok(known);
        }
        let manifest = manifest::read(path, false, self.inputs)?;
        self.packages.push(Package::new(manifest));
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

    fn apply_dependencies(&mut self, id: PackageId, targets: Targets) -> Result<()> {
        for dependency in self.packages[id].manifest.dependencies.clone() {
            if dependency.is_for_some_targets && targets == Targets::Every {
                continue;
            }
            let is_on =
                !dependency.is_optional || self.packages[id].chosen.contains(&dependency.key);
            let (true, Some(path)) = (is_on, &dependency.manifest) else {
                continue;
            };
            let target = self.add(path)?;
            for feature in self.requested_features(&dependency, target) {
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
        if dependency.has_default_features && self.packages[target].manifest.has_feature("default")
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
            if self.packages[id].manifest.is_optional(key) {
                self.choose(id, key);
                if self.packages[id].manifest.has_feature(key) {
                    self.turn_on(id, key);
                }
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

    fn choose(&mut self, id: PackageId, key: &str) {
        let is_new = self.packages[id].chosen.insert(key.to_owned());
        self.has_grown |= is_new;
    }
}
