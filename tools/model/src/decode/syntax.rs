//! An instruction's text, split into its mnemonic, operands and modifiers.
//!
//! The code that gives a modifier its meaning takes it out. One that is left over makes the
//! instruction unknown, so that none is ignored by accident.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::operand::{Operand, integer};
use crate::settings::Generation;

/// These say only how an instruction is encoded.
const ENCODINGS: [&str; 4] = ["_dpp", "_sdwa", "_e32", "_e64"];

pub struct Syntax<'a> {
    /// The mnemonic, without its encoding.
    pub name: &'a str,
    pub operands: Vec<Operand>,
    pub generation: Generation,
    /// From `key:value`, or from `key` alone.
    modifiers: RefCell<BTreeMap<&'a str, &'a str>>,
}

impl<'a> Syntax<'a> {
    pub fn parse(text: &'a str, generation: Generation) -> Self {
        let mut words = words(text);
        let mnemonic = words.next().unwrap_or_default();
        let name = ENCODINGS.iter().fold(mnemonic, |name, ending| name.trim_end_matches(ending));
        let mut operands = Vec::new();
        let mut modifiers = BTreeMap::new();
        for word in words {
            if let Some(operand) = Operand::parse(word) {
                operands.push(operand);
            } else {
                let (key, value) = word.split_once(':').unwrap_or((word, ""));
                modifiers.insert(key, value);
            }
        }
        Self { name, operands, generation, modifiers: RefCell::new(modifiers) }
    }

    pub fn operand(&self, index: usize) -> Result<Operand> {
        self.operands.get(index).copied().with_context(|| format!("operand {index} is unknown"))
    }

    /// Its operand number. With only three operands, as in `v_fmac_f32`, it is the destination.
    pub fn third_source(&self) -> usize {
        if self.operands.len() == 3 { 0 } else { 3 }
    }

    pub fn take(&self, key: &str) -> Option<&'a str> {
        self.modifiers.borrow_mut().remove(key)
    }

    pub fn take_flag(&self, key: &str) -> bool {
        self.take(key).is_some()
    }

    pub fn take_number(&self, key: &str) -> Result<Option<i64>> {
        let parse = |value| integer(value).with_context(|| format!("`{key}:{value}` is unknown"));
        self.take(key).map(parse).transpose()
    }

    /// The digits of a list such as `[1,0,3,2]`.
    pub fn take_list(&self, key: &str) -> Option<Vec<usize>> {
        let digits = self.take(key)?.chars().filter_map(|c| c.to_digit(10));
        Some(digits.map(|digit| digit as usize).collect())
    }

    /// A copy that can be rewritten. The modifiers move to it.
    pub fn take_over(&self) -> Self {
        self.take_over_as(self.name)
    }

    /// The same, under another mnemonic.
    pub fn take_over_as<'b>(&self, name: &'b str) -> Syntax<'b>
    where
        'a: 'b,
    {
        let modifiers = RefCell::new(self.modifiers.take());
        Syntax { name, operands: self.operands.clone(), generation: self.generation, modifiers }
    }

    /// Takes them all, for an instruction that has no effect on the model.
    pub fn take_all(&self) {
        self.modifiers.borrow_mut().clear();
    }

    pub fn check_all_taken(&self) -> Result<()> {
        match self.modifiers.borrow().first_key_value() {
            Some((key, _)) => bail!("`{key}` is unknown here"),
            None => Ok(()),
        }
    }
}

/// Splits at the commas and spaces that are outside brackets.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |c: char| {
        depth += i32::from("[(".contains(c)) - i32::from("])".contains(c));
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    text.split(is_separator).filter(|word| !word.is_empty())
}
