//! Decides which modules of `common` a solution needs, by following its paths much as rustc would.
//!
//! Namespaces and shadowing are ignored, so a doubt keeps a module rather than dropping it.

use super::modules::{lineage, Id, Kept, Module, Target, SOLUTION};
use super::syntax::called_macro;
use std::collections::{BTreeSet, HashMap, HashSet};

/// Where a path leads.
#[derive(Clone, Default)]
pub struct Trace {
    /// The modules that it denotes.
    modules: BTreeSet<Id>,
    /// The modules that define the items that it denotes.
    pub owners: BTreeSet<Id>,
    /// Those of them where the item is a type or a trait.
    types: BTreeSet<Id>,
    /// Every module without which it would not resolve.
    pub passed: BTreeSet<Id>,
}

impl Trace {
    fn absorb(&mut self, other: Trace) {
        self.modules.extend(other.modules);
        self.owners.extend(other.owners);
        self.types.extend(other.types);
        self.passed.extend(other.passed);
    }
}

pub struct Resolver<'a> {
    modules: &'a [Module],
    common: Id,
    /// For each module, where each of its globs leads.
    globs: Vec<Vec<Trace>>,
    /// For each macro's name, the modules that define one, and whether they export it.
    macros: HashMap<&'a str, Vec<(Id, bool)>>,
    /// Most words name nothing in any module, and need no search.
    known: HashSet<&'a str>,
}

/// The lookups under way, since imports may form cycles.
type Open<'a> = Vec<(Id, &'a str)>;

impl<'a> Resolver<'a> {
    pub fn new(modules: &'a [Module], common: Id) -> Self {
        let mut macros: HashMap<&str, Vec<(Id, bool)>> = HashMap::new();
        for (id, module) in modules.iter().enumerate().skip(common) {
            for defined in &module.facts.macros {
                macros
                    .entry(&defined.name)
                    .or_default()
                    .push((id, defined.exported));
            }
        }
        let names = modules.iter().flat_map(|module| {
            module
                .facts
                .names
                .keys()
                .chain(&module.facts.variants)
                .chain(&module.facts.generated)
        });
        let known = names.map(String::as_str).collect();
        let mut resolver = Self {
            modules,
            common,
            globs: vec![Vec::new(); modules.len()],
            macros,
            known,
        };
        // A glob's own path may go through another glob.
        let reach = |globs: &[Vec<Trace>]| {
            globs
                .iter()
                .flatten()
                .map(|glob| glob.modules.len())
                .sum::<usize>()
        };
        loop {
            let follow = |id: Id| {
                modules[id]
                    .facts
                    .globs
                    .iter()
                    .map(|(_, path)| resolver.trace(id, path))
                    .collect()
            };
            let globs: Vec<Vec<Trace>> = (0..modules.len()).map(follow).collect();
            if reach(&globs) <= reach(&resolver.globs) {
                return Self { globs, ..resolver };
            }
            resolver.globs = globs;
        }
    }

    pub fn needed(&self) -> Kept {
        let (mut kept, modules) = (Kept::new(), self.modules);
        let mut fresh: BTreeSet<Id> = (SOLUTION..self.common).collect();
        // An `impl` matters once everything of `common` that it is of and for can be named.
        let mut impls: Vec<(Id, BTreeSet<Id>)> = Vec::new();
        for (id, module) in modules.iter().enumerate().skip(self.common) {
            let owners = module
                .facts
                .impls
                .iter()
                .map(|paths| paths.iter().flat_map(|path| self.trace(id, path).types));
            impls.extend(owners.map(|owners| (id, owners.collect())));
            impls.extend(
                module
                    .facts
                    .always_needed
                    .then(|| (id, [self.common].into())),
            );
        }
        while let Some(id) = fresh.pop_first() {
            kept.insert(id);
            let facts = &modules[id].facts;
            let mut wanted: BTreeSet<Id> = lineage(modules, id).collect();
            for path in facts.mentions.union(&facts.expanded) {
                // A lone word, such as a variable's name, never means a module.
                let trace = self.trace(id, path);
                let lone_modules = if path.len() == 1 {
                    &trace.modules - &trace.owners
                } else {
                    BTreeSet::new()
                };
                wanted.extend(&trace.passed - &lone_modules);
            }
            // A trait that a glob brings into scope is used without being named.
            for (name, members) in modules.iter().flat_map(|module| &module.facts.traits) {
                if members
                    .iter()
                    .any(|member| facts.members_used.contains(member))
                {
                    wanted.extend(self.lookup(id, name, id, &mut Open::new()).passed);
                }
            }
            let relevant = impls
                .iter()
                .filter(|(_, owners)| !owners.is_empty() && owners.is_subset(&kept));
            wanted.extend(relevant.map(|(id, _)| id));
            fresh.extend(&wanted - &kept);
        }
        kept.split_off(&self.common)
    }

    pub fn trace(&self, from: Id, path: &[String]) -> Trace {
        self.follow(from, path, &mut Open::new())
    }

    fn follow<'n>(&'n self, from: Id, path: &'n [String], open: &mut Open<'n>) -> Trace {
        let is = |id: Id| Trace {
            modules: [id].into(),
            passed: [id].into(),
            ..Trace::default()
        };
        let in_common = self.modules[from].in_common;
        let mut trace = is(from);
        for (i, name) in path.iter().enumerate() {
            let is_extern = name == "common" && !in_common && (i == 0 || path[i - 1].is_empty());
            let mut step = std::mem::take(&mut trace);
            for scope in std::mem::take(&mut step.modules) {
                step.absorb(match name.as_str() {
                    "" => Trace::default(),
                    "self" | "*" | "!" => is(scope),
                    "super" => self.modules[scope].parent.map(is).unwrap_or_default(),
                    "crate" => is(if in_common { self.common } else { SOLUTION }),
                    _ => self.lookup(scope, name, from, open),
                });
            }
            if is_extern && step.modules.is_empty() {
                step.absorb(is(self.common));
            }
            trace = step;
        }
        // `#[macro_use]` makes a macro callable by its bare name, with no import.
        if let Some(name) = called_macro(path)
            .filter(|&name| path.len() == 2 && !self.modules[from].facts.defines(name))
        {
            for &(id, exported) in self.macros.get(name).into_iter().flatten() {
                let shared = in_common
                    && lineage(self.modules, id).any(|outer| self.modules[outer].facts.macro_use);
                if shared
                    || exported && (in_common || self.modules[SOLUTION].facts.imports_all_macros)
                {
                    trace.passed.insert(id);
                }
            }
        }
        trace
    }

    /// What `name` means in `scope`, to code in `viewer`. Nothing is passed if it means nothing.
    fn lookup<'n>(&'n self, scope: Id, name: &'n str, viewer: Id, open: &mut Open<'n>) -> Trace {
        let mut found = Trace::default();
        if !self.known.contains(name) {
            return found;
        }
        // In `mod gcd; pub use gcd::gcd;` the import leads back to the same name, where it means the module.
        let follows_imports = !open.contains(&(scope, name));
        open.push((scope, name));
        let facts = &self.modules[scope].facts;
        let sees_private = lineage(self.modules, viewer).any(|id| id == scope);
        for binding in facts
            .names
            .get(name)
            .into_iter()
            .flatten()
            .filter(|binding| binding.public || sees_private)
        {
            match &binding.target {
                Target::Type => _ = found.types.insert(scope),
                Target::Value => _ = found.owners.insert(scope),
                Target::Module(id) => _ = found.modules.insert(*id),
                Target::Path(path) if follows_imports => {
                    found.absorb(self.follow(scope, path, open))
                }
                Target::Path(_) => {}
            }
        }
        if scope == self.common {
            let exporters = self
                .macros
                .get(name)
                .into_iter()
                .flatten()
                .filter(|(_, exported)| *exported);
            found.owners.extend(exporters.map(|(id, _)| id));
        }
        let is_followed = |public: bool| follows_imports && (public || sees_private);
        for (_, glob) in facts
            .globs
            .iter()
            .zip(&self.globs[scope])
            .filter(|((public, _), _)| is_followed(*public))
        {
            if glob
                .owners
                .iter()
                .any(|&owner| self.modules[owner].facts.variants.contains(name))
            {
                found.passed.extend(&glob.passed);
            }
            for &target in &glob.modules {
                let through = self.lookup(target, name, scope, open);
                if !through.passed.is_empty() {
                    found.absorb(through);
                    found.passed.extend(&glob.passed);
                }
            }
        }
        if found.passed.is_empty()
            && !facts.names.contains_key(name)
            && facts.generated.contains(name)
        {
            found.types.insert(scope);
        }
        found.owners.extend(&found.types);
        found.passed.extend(found.modules.union(&found.owners));
        found
            .passed
            .extend((!found.passed.is_empty()).then_some(scope));
        open.pop();
        found
    }
}
