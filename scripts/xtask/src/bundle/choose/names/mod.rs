//! The names that each module has: its own, and those behind its globs.

mod trace;

pub use trace::{MacroSource, Meaning, Target, Trace};

use crate::bundle::program::{CrateId, ModuleId, Program, Role};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use xtask_syntax::{ItemId, ItemKind, Symbol, Visibility};

/// Where a path is read. A macro's paths are read where it is called, but for their `$crate`.
#[derive(Clone, Copy)]
pub struct Scope {
    pub module: ModuleId,
    pub macro_crate: CrateId,
    /// The path may be in a module that a macro makes, for which `super` is `module` itself.
    pub may_be_nested: bool,
}

/// An item that gives a module a name: a definition, an import, or a macro call that makes one.
#[derive(Clone, Copy)]
pub struct Binding {
    pub item: ItemId,
    pub module: ModuleId,
    pub visibility: Visibility,
}

/// The modules whose names one module sees: itself, and those that its globs lead to, however
/// indirectly.
pub struct View {
    pub modules: Vec<ModuleId>,
    /// For every module of the program, the globs in the view that lead straight to it.
    pub globs_into: Vec<Vec<ItemId>>,
}

pub struct Names<'a> {
    pub program: &'a Program,
    /// For each module, its own bindings.
    by_module: Vec<HashMap<Symbol, Vec<Binding>>>,
    by_name: HashMap<Symbol, Vec<Binding>>,
    /// Each `macro_rules!`, and each call that makes one.
    macros: HashMap<Symbol, Vec<ItemId>>,
    macro_makers: HashSet<ItemId>,
    /// For each module, its globs, each with a module that it leads to.
    globs: Vec<Vec<(ItemId, ModuleId)>>,
    views: Vec<Option<Rc<View>>>,
    imports: HashMap<ItemId, Meaning>,
}

/// Building the tables.
impl<'a> Names<'a> {
    pub fn new(program: &'a Program) -> Self {
        let count = program.modules.len();
        let mut names = Self {
            program,
            by_module: vec![HashMap::new(); count],
            by_name: HashMap::new(),
            macros: HashMap::new(),
            macro_makers: HashSet::new(),
            globs: vec![Vec::new(); count],
            views: vec![None; count],
            imports: HashMap::new(),
        };
        let mut globs: Vec<ItemId> = Vec::new();
        for module in &program.modules {
            for &item in &module.items {
                match program.kind(item) {
                    ItemKind::Glob => globs.push(item),
                    _ => names.declare(item),
                }
            }
        }
        names.follow_globs(&globs);
        names.declare_variants(&globs);
        names
    }

    fn declare(&mut self, item: ItemId) {
        let program = self.program;
        let Some(name) = program.item(item).name else {
            return;
        };
        match (program.role(item), program.kind(item)) {
            (Role::Free | Role::Embedded, ItemKind::Macro) => {
                self.macros.entry(name).or_default().push(item);
                if program.is_exported_macro(item) {
                    let root = program.crates[program.crate_of(item)].root;
                    self.bind(name, item, root, Visibility::Public);
                }
            }
            // What a block imports is lent to its whole module, which spares keeping track of
            // blocks.
            (Role::Free, _) | (_, ItemKind::Import | ItemKind::ExternCrate | ItemKind::Module) => {
                self.bind(name, item, program.module_of(item), self.visibility(item));
            }
            _ => {
                let block = program.item(item).parent;
                if let Some(block) =
                    block.filter(|&block| program.kind(block) == ItemKind::ExternBlock)
                {
                    self.bind(name, block, program.module_of(item), self.visibility(item));
                }
            }
        }
    }

    fn bind(&mut self, name: Symbol, item: ItemId, module: ModuleId, visibility: Visibility) {
        let binding = Binding {
            item,
            module,
            visibility,
        };
        self.by_module[module]
            .entry(name)
            .or_default()
            .push(binding);
        self.by_name.entry(name).or_default().push(binding);
    }

    /// A glob's own path may go through another glob, so this repeats until nothing is new.
    fn follow_globs(&mut self, globs: &[ItemId]) {
        loop {
            let mut found: Vec<(ItemId, ModuleId)> = Vec::new();
            for &glob in globs {
                for target in self.import_meaning(glob).targets {
                    match target {
                        Target::Module(to)
                            if !self.globs[self.program.module_of(glob)].contains(&(glob, to)) =>
                        {
                            found.push((glob, to));
                        }
                        _ => {}
                    }
                }
            }
            if found.is_empty() {
                return;
            }
            for (glob, to) in found {
                self.globs[self.program.module_of(glob)].push((glob, to));
            }
            self.views.fill(None);
            self.forget_meanings();
        }
    }

    fn declare_variants(&mut self, globs: &[ItemId]) {
        let program = self.program;
        for &glob in globs {
            for item in self.import_meaning(glob).items() {
                if program.kind(item) == ItemKind::Enum {
                    for variant in program.syntax.variants(item) {
                        self.bind(
                            variant,
                            glob,
                            program.module_of(glob),
                            self.visibility(glob),
                        );
                    }
                }
            }
        }
    }

    /// Notes that a macro call may define `name`. Follow such notes with [`Self::forget_meanings`].
    pub fn declare_made(&mut self, name: Symbol, call: ItemId, kind: ItemKind) {
        if kind == ItemKind::Macro {
            self.macros.entry(name).or_default().push(call);
            self.macro_makers.insert(call);
        } else {
            self.bind(name, call, self.program.module_of(call), Visibility::Public);
        }
    }

    pub fn forget_meanings(&mut self) {
        self.imports.clear();
    }
}

/// Looking at modules.
impl Names<'_> {
    pub fn own_names(&self, module: ModuleId) -> Vec<Symbol> {
        self.by_module[module].keys().copied().collect()
    }

    pub fn own_bindings(&self, module: ModuleId, name: Symbol) -> &[Binding] {
        self.by_module[module].get(&name).map_or(&[], Vec::as_slice)
    }

    /// The bindings of `name` that a module has or gets by its globs.
    pub fn bindings(&mut self, module: ModuleId, name: Symbol) -> Vec<Binding> {
        let mut found = self.own_bindings(module, name).to_vec();
        if self.globs[module].is_empty()
            || self.by_name.get(&name).map_or(0, Vec::len) == found.len()
        {
            return found;
        }
        let view = self.view(module);
        for binding in &self.by_name[&name] {
            if !view.globs_into[binding.module].is_empty() && self.can_see(module, binding) {
                found.push(*binding);
            }
        }
        found
    }

    /// A private item keeps its module's globs from passing on another of its name. Without it,
    /// `viewer` would see that other one.
    fn private_blockers(
        &mut self,
        viewer: ModuleId,
        module: ModuleId,
        name: Symbol,
    ) -> Vec<Binding> {
        if self.globs[module].is_empty() {
            return Vec::new();
        }
        let view = self.view(module);
        let is_on_the_way = |other: ModuleId| other == module || !view.globs_into[other].is_empty();
        let mut blockers = self.by_name[&name].clone();
        blockers.retain(|binding| {
            let has_globs = !self.globs[binding.module].is_empty();
            has_globs && is_on_the_way(binding.module) && !self.can_see(viewer, binding)
        });
        blockers
    }

    pub fn view(&mut self, viewer: ModuleId) -> Rc<View> {
        if let Some(known) = &self.views[viewer] {
            return Rc::clone(known);
        }
        let mut view = View {
            modules: vec![viewer],
            globs_into: Vec::new(),
        };
        if !self.globs[viewer].is_empty() {
            view.globs_into
                .resize(self.program.modules.len(), Vec::new());
        }
        let mut next = 0;
        while let Some(&module) = view.modules.get(next) {
            next += 1;
            for &(glob, to) in &self.globs[module] {
                if to != viewer && self.can_see(viewer, &self.binding(glob)) {
                    if view.globs_into[to].is_empty() {
                        view.modules.push(to);
                    }
                    view.globs_into[to].push(glob);
                }
            }
        }
        Rc::clone(self.views[viewer].insert(Rc::new(view)))
    }

    pub fn binding(&self, item: ItemId) -> Binding {
        Binding {
            item,
            module: self.program.module_of(item),
            visibility: self.visibility(item),
        }
    }

    fn visibility(&self, item: ItemId) -> Visibility {
        match self.program.kind(item) {
            ItemKind::Call => Visibility::Public,
            _ => self.program.item(item).visibility,
        }
    }

    pub fn can_see(&self, viewer: ModuleId, binding: &Binding) -> bool {
        let modules = &self.program.modules;
        match binding.visibility {
            Visibility::Public => true,
            Visibility::Restricted => modules[viewer].krate == modules[binding.module].krate,
            Visibility::Private => self.program.is_within(viewer, binding.module),
        }
    }

    pub fn scope_of(&self, item: ItemId) -> Scope {
        Scope {
            module: self.program.module_of(item),
            macro_crate: self.program.crate_of(item),
            may_be_nested: self.program.role(item) == Role::Template,
        }
    }

    /// Whether the item is a macro, or a call that makes one.
    pub fn is_macro(&self, item: ItemId) -> bool {
        self.program.kind(item) == ItemKind::Macro || self.macro_makers.contains(&item)
    }

    pub fn has_macro(&self, name: Symbol) -> bool {
        self.macros.contains_key(&name)
    }
}
