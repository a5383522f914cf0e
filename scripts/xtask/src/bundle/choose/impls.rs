//! When an `impl` matters. Nothing names one, so it is kept as soon as code could tell that it is
//! missing:
//!
//! ```text
//! impl Drop for Tree            once Tree is kept
//! impl Readable for Point       once Readable and Point both are
//! impl<T: Ord> Sorted for T     once Sorted is. Bounds do not count: they can hold without being named
//! impl Heap<Largest>            once Heap is. `Heap::new()` can infer Largest from this very `impl`
//! impl Show<Spaced> for i32     once Show is, for the same reason
//! zero!(Big, Small);            for `impl Zero for $t`: once Zero is kept, and Big or Small
//! impl Drop for crate::a::$t    always, for there is no telling
//! ```

use super::macros::{Expansion, Made};
use super::names::{Names, Scope};
use crate::bundle::program::Role;
use std::collections::HashMap;
use xtask_syntax::{Header, ItemId, ItemKind, Segment, Symbol, TokenKind, Usage};

/// The types and traits that need no import. A library's own of the same name may or may not be the
/// one meant.
const PRELUDE: &str = "AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq ExactSizeIterator Extend Fn \
    FnMut FnOnce From FromIterator Future Into IntoFuture IntoIterator Iterator Option Ord PartialEq PartialOrd \
    Result Send Sized String Sync ToOwned ToString TryFrom TryInto Unpin Vec \
    bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize";

/// Aliases that nest deeper than this are taken to be a cycle.
const DEEPEST_ALIAS: usize = 8;

/// It holds once an item from each of the lists is kept. With no lists, it always does.
pub type Condition = Vec<Vec<ItemId>>;

/// What a path in a header stands for.
enum Subject {
    /// Nothing to wait for: a part of std, a variable, or what can be inferred.
    Foreign,
    /// A type or a trait that cannot exist unless one of these is kept.
    OneOf(Vec<ItemId>),
    Unknown,
}

pub struct Impls<'a, 'b> {
    pub names: &'a mut Names<'b>,
    pub made: &'a HashMap<ItemId, Made>,
}

impl Impls<'_, '_> {
    /// For an `impl` that is written out.
    pub fn condition(&mut self, item: ItemId) -> Condition {
        let header = self.names.program.syntax.impl_header(item);
        let scope = self.names.scope_of(item);
        required(self.subjects(&header, scope, item, item))
    }

    /// One for each `impl` that a call may write.
    pub fn conditions_of_call(&mut self, call: ItemId, expansion: &Expansion) -> Vec<Condition> {
        let program = self.names.program;
        let mut conditions = Vec::new();
        for written in &expansion.items {
            if program.kind(written.item) != ItemKind::Impl {
                continue;
            }
            let header = program.syntax.impl_header(written.item);
            let subjects = self.subjects(&header, written.scope, written.item, call);
            let needs_an_argument = self.needs_an_argument(&header, &subjects, call, expansion);
            let mut condition = required(subjects);
            if needs_an_argument {
                condition.extend(self.own_types_passed(call, expansion));
            }
            conditions.push(condition);
        }
        conditions
    }

    /// Whether the `impl` matters only once one of the library's types that the call passes is kept.
    fn needs_an_argument(
        &mut self,
        header: &Header,
        subjects: &[Subject],
        call: ItemId,
        expansion: &Expansion,
    ) -> bool {
        let is_filled_in_by_arguments = header.has_variables && !header.is_indirect;
        let can_infer_them =
            is_for_own_type(header, subjects) || is_of_own_generic_trait(header, subjects);
        if !is_filled_in_by_arguments || can_infer_them {
            return false;
        }
        // An `impl` must be of or for something of its own crate. If its header spells out no such
        // thing, an argument has to be one.
        let is_all_foreign = subjects
            .iter()
            .all(|subject| matches!(subject, Subject::Foreign));
        is_all_foreign || self.passes_only_own_types(call, expansion)
    }

    /// Whether this is an `impl` of a library's trait, and so can lose the same methods as the
    /// trait does.
    pub fn is_of_own_trait(&mut self, item: ItemId) -> bool {
        let program = self.names.program;
        let path = program
            .syntax
            .impl_header(item)
            .trait_path
            .unwrap_or_default();
        match self.subject(&path, self.names.scope_of(item), 0) {
            Subject::OneOf(items) => items
                .iter()
                .all(|&item| program.kind(item) == ItemKind::Trait),
            Subject::Foreign | Subject::Unknown => false,
        }
    }

    /// `item` has the header, and `site` is where it takes effect: the `impl` itself, or the call
    /// that writes it.
    fn subjects(
        &mut self,
        header: &Header,
        scope: Scope,
        item: ItemId,
        site: ItemId,
    ) -> Vec<Subject> {
        if header.is_indirect {
            return vec![Subject::Unknown];
        }
        let mut subjects = Vec::new();
        for path in &header.paths {
            // What follows the type itself is its generic arguments, which can be inferred.
            if is_for_own_type(header, &subjects) {
                break;
            }
            let is_argument_of_trait = subjects.len() < header.paths_of_trait;
            subjects.push(
                if is_argument_of_trait && is_of_own_generic_trait(header, &subjects) {
                    Subject::Foreign
                } else {
                    self.subject_at(path, scope, item, site)
                },
            );
        }
        subjects
    }

    fn subject_at(
        &mut self,
        path: &[Segment],
        scope: Scope,
        item: ItemId,
        site: ItemId,
    ) -> Subject {
        let unit = self.names.program.unit_of(site);
        match *path {
            [Segment::Name(name) | Segment::Variable(name)]
                if self.is_defined_beside(name, item) =>
            {
                Subject::OneOf(vec![unit])
            }
            [Segment::Variable(_), ..] => Subject::Foreign,
            [Segment::Name(name)] if self.is_defined_beside(name, site) => {
                Subject::OneOf(vec![unit])
            }
            [Segment::Name(name), ..]
                if self.is_renamed_beside(name, item) || self.is_renamed_beside(name, site) =>
            {
                Subject::Unknown
            }
            _ => match (self.subject(path, scope, 0), path) {
                (Subject::Foreign, &[Segment::Name(name)]) if self.is_made_beside(name, site) => {
                    Subject::OneOf(vec![unit])
                }
                (subject, _) => subject,
            },
        }
    }

    /// The items in the blocks, or in the macro's rule, that an item is in.
    fn neighbours(&self, mut item: ItemId) -> Vec<ItemId> {
        let program = self.names.program;
        let mut found = Vec::new();
        while let (false, Some(parent)) = (program.is_unit(item), program.item(item).parent) {
            found.extend(program.syntax.children(parent));
            item = parent;
        }
        found
    }

    fn is_defined_beside(&self, name: Symbol, item: ItemId) -> bool {
        let program = self.names.program;
        self.neighbours(item).into_iter().any(|other| {
            let is_type = matches!(
                program.kind(other),
                ItemKind::Struct | ItemKind::Enum | ItemKind::Trait
            );
            is_type && program.item(other).name == Some(name)
        })
    }

    fn is_renamed_beside(&self, name: Symbol, item: ItemId) -> bool {
        let program = self.names.program;
        self.neighbours(item)
            .into_iter()
            .any(|other| match program.kind(other) {
                ItemKind::Alias | ItemKind::Module => program.item(other).name == Some(name),
                ItemKind::Use => program
                    .syntax
                    .contains(program.item(other).tokens.clone(), name),
                _ => false,
            })
    }

    /// Whether a macro call in the same block makes a type of this name.
    fn is_made_beside(&mut self, name: Symbol, item: ItemId) -> bool {
        let program = self.names.program;
        let bindings = self.names.bindings(program.module_of(item), name);
        if self.is_in_prelude(name) || !bindings.is_empty() {
            return false;
        }
        let mut made: Vec<(Symbol, ItemKind)> = Vec::new();
        for other in self.neighbours(item) {
            if program.kind(other) == ItemKind::Call {
                made.extend(Expansion::of(other, self.names).names(program));
            }
        }
        made.contains(&(name, ItemKind::Struct)) || made.contains(&(name, ItemKind::Enum))
    }

    fn subject(&mut self, path: &[Segment], scope: Scope, depth: usize) -> Subject {
        let program = self.names.program;
        let trace = self.names.trace(scope, path, Usage::Code);
        let mut items = trace.meaning.items();
        items
            .retain(|&item| !matches!(program.kind(item), ItemKind::Function | ItemKind::Constant));
        if items.is_empty() {
            return Subject::Foreign;
        }
        let is_certain = trace
            .steps
            .iter()
            .any(|step| self.names.is_certain(step.binding));
        let may_be_foreign = match *path {
            [Segment::Name(name)] => {
                self.is_in_prelude(name) || (!is_certain && self.has_foreign_glob(scope))
            }
            _ => false,
        };
        if trace.meaning.is_open || may_be_foreign || depth > DEEPEST_ALIAS {
            return Subject::Unknown;
        }
        match items[..] {
            [alias] if program.kind(alias) == ItemKind::Alias => self.aliased(alias, depth),
            _ if items.iter().any(|&item| self.may_be_alias(item)) => Subject::Unknown,
            _ => Subject::OneOf(items),
        }
    }

    fn aliased(&mut self, alias: ItemId, depth: usize) -> Subject {
        let header = self.names.program.syntax.alias_header(alias);
        if header.is_indirect {
            return Subject::Unknown;
        }
        for path in &header.paths {
            match self.subject(path, self.names.scope_of(alias), depth + 1) {
                Subject::Foreign => {}
                subject => return subject,
            }
        }
        Subject::Foreign
    }

    fn may_be_alias(&self, item: ItemId) -> bool {
        self.names.program.kind(item) == ItemKind::Alias
            || self.made.get(&item).is_some_and(|made| made.has_aliases)
    }

    fn is_in_prelude(&self, name: Symbol) -> bool {
        let name = self.names.program.syntax.name(name);
        PRELUDE.contains(name) && PRELUDE.split(' ').any(|known| known == name)
    }

    fn has_foreign_glob(&mut self, scope: Scope) -> bool {
        let program = self.names.program;
        for &module in &self.names.view(scope.module).modules {
            for &item in &program.modules[module].items {
                let is_glob =
                    program.kind(item) == ItemKind::Glob && program.role(item) != Role::Template;
                if is_glob && self.names.import_meaning(item).is_open {
                    return true;
                }
            }
        }
        false
    }

    fn arguments(&mut self, call: ItemId, expansion: &Expansion) -> Vec<Subject> {
        let scope = self.names.scope_of(call);
        let mut subjects = Vec::new();
        for path in expansion.argument_paths(self.names.program) {
            let is_spliced = path[1..]
                .iter()
                .any(|part| matches!(part, Segment::Variable(_)));
            subjects.push(if is_spliced {
                Subject::Unknown
            } else {
                self.subject_at(&path, scope, call, call)
            });
        }
        subjects
    }

    /// Whether the arguments are nothing but a list of the library's types.
    fn passes_only_own_types(&mut self, call: ItemId, expansion: &Expansion) -> bool {
        let syntax = &self.names.program.syntax;
        let is_list = expansion.calls.iter().all(|&call| {
            let mut tokens = syntax.items[call].body.clone().unwrap_or_default();
            tokens.all(|at| {
                syntax.tokens[at].kind == TokenKind::Name
                    || matches!(syntax.text(at), "," | "::" | "crate" | "super")
            })
        });
        is_list
            && self
                .arguments(call, expansion)
                .iter()
                .all(|subject| matches!(subject, Subject::OneOf(_)))
    }

    /// `None` if there are none, or if there may be more.
    fn own_types_passed(&mut self, call: ItemId, expansion: &Expansion) -> Option<Vec<ItemId>> {
        let mut types = Vec::new();
        for subject in self.arguments(call, expansion) {
            match subject {
                Subject::Foreign => {}
                Subject::OneOf(items) => types.extend(items),
                Subject::Unknown => return None,
            }
        }
        (!types.is_empty()).then_some(types)
    }
}

fn is_for_own_type(header: &Header, subjects: &[Subject]) -> bool {
    matches!(subjects.get(header.paths_of_trait), Some(Subject::OneOf(_)))
}

/// The arguments of such a trait can be inferred from the `impl`, with no code that names them.
fn is_of_own_generic_trait(header: &Header, subjects: &[Subject]) -> bool {
    header.paths_of_trait > 1 && matches!(subjects.first(), Some(Subject::OneOf(_)))
}

fn required(subjects: Vec<Subject>) -> Condition {
    let mut condition = Condition::new();
    for subject in subjects {
        if let Subject::OneOf(items) = subject {
            condition.push(items);
        }
    }
    condition
}
