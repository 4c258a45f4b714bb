//! `let`, patterns and assignments: which names are variables, and the places within them.

use proc_macro2::TokenStream as Tokens;
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, Ident, Local, Pat, PatIdent, PatType, Result, Type};

use super::{Rewriter, at, runtime};

/// The types that an `Expr` can stand for.
const SCALARS: [&str; 13] =
    ["bool", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64"];

pub(super) struct Binding {
    name: Ident,
    is_variable: bool,
}

/// The type of number that `ty` stands for in a closure, if `ty` names a scalar.
pub(super) fn scalar_type(ty: &Type) -> Option<Type> {
    let name = match ty {
        Type::Group(group) => return scalar_type(&group.elem),
        Type::Path(path) => &path.path.segments.last()?.ident,
        _ => return None,
    };
    match name.to_string().as_str() {
        "usize" => Some(syn::parse_quote_spanned!(at(ty)=> u64)),
        "isize" => Some(syn::parse_quote_spanned!(at(ty)=> i64)),
        name => SCALARS.contains(&name).then(|| ty.clone()),
    }
}

/// Replaces each scalar in a type by its `Expr`, and returns whether there was any.
pub(super) fn lift_type(ty: &mut Type) -> bool {
    if let Some(scalar) = scalar_type(ty) {
        *ty = syn::parse_quote_spanned!(at(&scalar)=> ::rocprim::expr::Expr<#scalar>);
        return true;
    }
    match ty {
        Type::Array(array) => lift_type(&mut array.elem),
        Type::Group(group) => lift_type(&mut group.elem),
        Type::Paren(inner) => lift_type(&mut inner.elem),
        Type::Tuple(tuple) => {
            tuple.elems.iter_mut().map(lift_type).filter(|&is_lifted| is_lifted).count() != 0
        }
        _ => false,
    }
}

/// Lists the names that a pattern binds, removes each `mut`, and lifts the pattern's type.
#[derive(Default)]
struct PatternRewriter {
    bindings: Vec<Binding>,
    error: Option<Error>,
}

impl VisitMut for PatternRewriter {
    fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
        if pattern.by_ref.is_some() && pattern.mutability.is_some() {
            let why = "a traced value cannot be borrowed mutably: bind it with `mut` alone";
            self.error = Some(Error::new_spanned(&pattern, why));
        }
        let is_variable = pattern.mutability.take().is_some();
        self.bindings.push(Binding { name: pattern.ident.clone(), is_variable });
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_pat_type_mut(&mut self, pattern: &mut PatType) {
        lift_type(&mut pattern.ty);
        self.visit_pat_mut(&mut pattern.pat);
    }
}

fn has_variable(pattern: &Pat) -> bool {
    let mut rewriter = PatternRewriter::default();
    rewriter.visit_pat_mut(&mut pattern.clone());
    rewriter.bindings.iter().any(|binding| binding.is_variable)
}

impl Rewriter {
    /// Rewrites a pattern, and brings its names into scope. Returns the statements that turn the names
    /// marked `mut` into variables.
    pub(super) fn bind(&mut self, pattern: &mut Pat) -> Result<Tokens> {
        let mut rewriter = PatternRewriter::default();
        rewriter.visit_pat_mut(pattern);
        rewriter.error.map_or(Ok(()), Err)?;
        let declare = |Binding { name, .. }: &Binding| {
            let runtime = runtime(at(name));
            quote_spanned!(at(name)=> let #name = #runtime::Variable::new(#runtime::Lift::of(#name).lifted());)
        };
        let variables = rewriter.bindings.iter().filter(|binding| binding.is_variable);
        let declarations = variables.map(declare).collect();
        self.bindings.extend(rewriter.bindings);
        Ok(declarations)
    }

    pub(super) fn local(&mut self, local: &Local) -> Result<Tokens> {
        let Local { attrs, let_token, pat, init, semi_token } = local;
        let Some(init) = init else {
            let why =
                "a traced variable needs a first value: write `let mut x = 0;`, or `let x = if ..`";
            return Err(Error::new_spanned(local, why));
        };
        if let Some((keyword, _)) = &init.diverge {
            return Err(Error::new_spanned(
                keyword,
                "`let .. else` cannot be traced: write an `if`",
            ));
        }
        let value = match pat {
            Pat::Type(typed) if lift_type(&mut typed.ty.clone()) => self.lifted(&init.expr)?,
            Pat::Type(_) => self.fitted(&init.expr)?,
            _ if has_variable(pat) => self.lifted(&init.expr)?,
            _ => self.expression(&init.expr)?,
        };
        let mut pattern = pat.clone();
        let variables = self.bind(&mut pattern)?;
        Ok(quote!(#(#attrs)* #let_token #pattern = #value #semi_token #variables))
    }

    /// Whether an expression is a variable, or a field or an element of one.
    pub(super) fn is_place(&self, expression: &Expr) -> bool {
        match expression {
            Expr::Path(path) => {
                let name = path.path.get_ident();
                let binding =
                    self.bindings.iter().rev().find(|binding| Some(&binding.name) == name);
                binding.is_some_and(|binding| binding.is_variable)
            }
            Expr::Field(field) => self.is_place(&field.base),
            Expr::Index(index) => self.is_place(&index.expr),
            Expr::Paren(inner) => self.is_place(&inner.expr),
            Expr::Group(group) => self.is_place(&group.expr),
            _ => false,
        }
    }

    /// The `Variable` that an expression names.
    pub(super) fn place(&mut self, expression: &Expr) -> Result<Tokens> {
        if !self.is_place(expression) {
            let why = "a traced closure can assign only to its own `let mut` variables: \
                       declare one, and return its value";
            return Err(Error::new_spanned(expression, why));
        }
        match expression {
            Expr::Field(field) => {
                let (base, member) = (self.place(&field.base)?, &field.member);
                Ok(quote_spanned!(at(member)=> #base.field(|whole| whole.#member)))
            }
            Expr::Index(element) => {
                let (base, index) = (self.place(&element.expr)?, self.index(&element.index)?);
                Ok(quote_spanned!(at(element.bracket_token.span.join())=> #base.element(#index)))
            }
            Expr::Paren(inner) => self.place(&inner.expr),
            Expr::Group(group) => self.place(&group.expr),
            name => Ok(name.to_token_stream()),
        }
    }

    /// The statements that assign `value` to `target`, which may be a tuple or an array of places.
    pub(super) fn assign(&mut self, target: &Expr, value: Tokens) -> Result<Tokens> {
        let span = at(target);
        let parts = match target {
            Expr::Infer(_) => return Ok(quote_spanned!(span=> let _ = #value;)),
            Expr::Tuple(tuple) => &tuple.elems,
            Expr::Array(array) => &array.elems,
            _ => {
                let (name, place) = (self.new_name("value"), self.place(target)?);
                return Ok(quote_spanned!(span=> let #name = #value; #place.set(#name);));
            }
        };
        let names: Vec<Ident> = parts.iter().map(|_| self.new_name("part")).collect();
        let mut statements = match target {
            Expr::Tuple(_) => quote_spanned!(span=> let (#(#names,)*) = #value;),
            _ => quote_spanned!(span=> let [#(#names),*] = #value;),
        };
        for (part, name) in parts.iter().zip(names) {
            statements.extend(self.assign(part, name.into_token_stream())?);
        }
        Ok(statements)
    }
}
