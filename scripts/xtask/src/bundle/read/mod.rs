//! Step 1: reads the solution's crate, and each library that is named in a crate already read.

mod manifest;
mod modules;
mod packages;

use super::inputs::Inputs;
use super::program::{Crate, CrateId, Extern, Program, Role, SOLUTION};
use packages::{Package, PackageId, PROBLEM};
use std::collections::HashMap;
use std::path::Path;
use xtask_syntax::{ItemId, ItemKind, Segment, Symbol};

/// Why a program could not be read.
pub enum Fault {
    /// A file leaves a bracket, a string or a comment open.
    Unbalanced { shown: String, text: String },
    /// Another mistake in the user's Rust.
    Mistake(String),
    /// The command cannot do its job.
    Failure(anyhow::Error),
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self::Failure(error)
    }
}

pub fn read(manifest: &Path, main: &Path, inputs: &mut Inputs) -> Result<Program, Fault> {
    let packages = packages::read(manifest, inputs)?;
    let mut reader = Reader {
        program: Program::default(),
        inputs,
        packages: &packages,
        libraries: HashMap::new(),
    };
    reader.read_crate("main", main, PROBLEM)?;
    Ok(reader.program)
}

struct Reader<'a> {
    program: Program,
    inputs: &'a mut Inputs,
    packages: &'a [Package],
    libraries: HashMap<PackageId, CrateId>,
}

impl Reader<'_> {
    fn read_crate(
        &mut self,
        name: &str,
        root_file: &Path,
        package: PackageId,
    ) -> Result<(), Fault> {
        let id = self.program.crates.len();
        let root = self.program.modules.len();
        let first_token = self.program.syntax.tokens.len();
        self.program.crates.push(Crate {
            name: name.to_owned(),
            root,
            modules: root..root,
            tokens: first_token..first_token,
            features: self.packages[package].features.clone(),
            externs: HashMap::new(),
            macro_sources: Vec::new(),
        });
        modules::read(&mut self.program, self.inputs, id, root_file)?;
        self.program.crates[id].modules.end = self.program.modules.len();
        self.program.crates[id].tokens.end = self.program.syntax.tokens.len();

        self.read_dependencies(id, package)?;
        for item in self.program.modules[root].items.clone() {
            if self.program.kind(item) == ItemKind::ExternCrate
                && self.program.role(item) == Role::Free
            {
                self.declare_extern_crate(id, item);
            }
        }
        Ok(())
    }

    fn read_dependencies(&mut self, krate: CrateId, id: PackageId) -> Result<(), Fault> {
        let package = &self.packages[id];
        if let (SOLUTION, Some(own)) = (krate, &package.manifest.library) {
            self.read_if_named(krate, &own.name, id)?;
        }
        for dependency in &package.manifest.dependencies {
            let key = dependency.key.replace('-', "_");
            if let Some(&target) = package.dependencies.get(&dependency.key) {
                match &self.packages[target].manifest.library {
                    Some(library) if !dependency.is_renamed => {
                        self.read_if_named(krate, &library.name, target)?
                    }
                    _ => self.read_if_named(krate, &key, target)?,
                }
            } else if let (None, Some(name)) = (&dependency.manifest, self.word_in(krate, &key)) {
                let reason = "is not a path dependency, and the judge has only std";
                self.program.crates[krate]
                    .externs
                    .insert(name, Extern::Unavailable(reason.to_owned()));
            }
        }
        Ok(())
    }

    /// Like rustc, this ignores a dependency that `user` never names.
    fn read_if_named(
        &mut self,
        user: CrateId,
        name: &str,
        package: PackageId,
    ) -> Result<(), Fault> {
        let manifest = &self.packages[package].manifest;
        let (Some(name), Some(library)) = (self.word_in(user, name), &manifest.library) else {
            return Ok(());
        };
        let target = if let Some(obstacle) = manifest.obstacle {
            Extern::Unavailable(obstacle.to_owned())
        } else if let Some(&known) = self.libraries.get(&package) {
            Extern::Library(known)
        } else {
            let id = self.program.crates.len();
            self.libraries.insert(package, id);
            self.read_crate(&library.name, &library.path, package)?;
            Extern::Library(id)
        };
        self.program.crates[user].externs.insert(name, target);
        Ok(())
    }

    fn word_in(&self, krate: CrateId, word: &str) -> Option<Symbol> {
        let syntax = &self.program.syntax;
        let tokens = self.program.crates[krate].tokens.clone();
        syntax
            .symbol(word)
            .filter(|&symbol| syntax.contains(tokens, symbol))
    }

    /// An `extern crate` at a crate's root gives all of its modules a name to start paths with.
    fn declare_extern_crate(&mut self, id: CrateId, item: ItemId) {
        let syntax = &self.program.syntax;
        let krate = &mut self.program.crates[id];
        let declaration = &syntax.items[item];
        let target = match declaration.path[1] {
            Segment::Name(name) if krate.externs.contains_key(&name) => {
                krate.externs[&name].clone()
            }
            Segment::Name(name)
                if id != SOLUTION && matches!(syntax.name(name), "alloc" | "core" | "std") =>
            {
                Extern::Std
            }
            Segment::This if id != SOLUTION => Extern::Library(id),
            _ => return,
        };
        if let (Extern::Library(source), Some(_)) = (&target, syntax.attribute(item, "macro_use")) {
            krate.macro_sources.push(*source);
        }
        if let Some(name) = declaration
            .name
            .filter(|&name| !matches!(syntax.name(name), "core" | "std"))
        {
            krate.externs.insert(name, target);
        }
    }
}
