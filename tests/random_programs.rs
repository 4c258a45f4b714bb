//! Writes seeded random programs, for `conformance/closure/random_programs.rs`. Each is one body of Rust
//! with nested branches, loops, early exits and arrays, which never panics.

use fastrand::Rng;

/// The variables that every program has. `x` is its input, `table` a buffer, and `limit` a host value.
const PROLOGUE: &str = "
    let (mut a, mut b, mut c) = (x[0], x[1], x[2] % 16);
    let mut sum = (x[3] % 64) as f32;
    let mut flag = x[3] % 3 == 0;
    let mut stack = [0u32; 5];
    let mut grid = [[a, 1], [b, 2], [c, 3]];
    let mut pairs = [(7u32, 0.5f32); 3];
";
const RESULT: &str = "[a, b ^ c, sum.to_bits(), stack[0] ^ stack[4] ^ grid[2][0] ^ grid[1][1] ^ pairs[1].0 ^ flag as u32, pairs[2].1.to_bits()]";

struct Writer {
    rng: Rng,
    /// The `u32`s in scope that cannot be assigned.
    constants: Vec<String>,
    /// The labels of the loops around this point.
    loops: Vec<String>,
    name_count: usize,
}

impl Writer {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    fn name(&mut self, letter: char) -> String {
        self.name_count += 1;
        format!("{letter}{}", self.name_count)
    }

    fn index(&mut self, len: u32) -> String {
        match self.rng.u8(..3) {
            0 => self.rng.u32(..len).to_string(),
            _ => format!("({} % {len}) as usize", self.number(0)),
        }
    }

    fn place(&mut self) -> String {
        match self.rng.u8(..7) {
            0 => format!("stack[{}]", self.index(5)),
            1 => format!("grid[{}][{}]", self.index(3), self.index(2)),
            2 => format!("pairs[{}].0", self.index(3)),
            _ => self.pick(&["a", "b", "c"]).into(),
        }
    }

    /// An expression of type `u32`.
    fn number(&mut self, depth: u32) -> String {
        if depth == 0 {
            return match self.rng.u8(..4) {
                0 => self.constants[self.rng.usize(..self.constants.len())].clone(),
                _ => self.pick(&["a", "b", "c"]).into(),
            };
        }
        let (left, right) = (self.number(depth - 1), self.number(depth - 1));
        match self.rng.u8(..11) {
            0 => format!("{left}.wrapping_add({right})"),
            1 => format!("{left}.wrapping_mul({}).wrapping_sub({right})", self.rng.u32(..)),
            2 => format!("({left} ^ ({right} >> {}))", self.rng.u32(..32)),
            3 => format!("({left} / ({right} % 9 + 1))"),
            4 => format!("table[{left} as usize % table.len()]"),
            5 => format!("x[{}]", self.index(4)),
            6 => format!("(if {} {{ {left} }} else {{ {right} }})", self.condition(depth - 1)),
            7 => format!(
                "({{ let i = {left} % 8; if i < 5 {{ stack[i as usize] }} else {{ {right} }} }})"
            ),
            8 => format!("({left}.min({right}) & (sum as i32 as u32 | 255))"),
            _ => self.place(),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let (left, right) = (self.number(depth.min(1)), self.number(0));
        match self.rng.u8(..if depth == 0 { 4 } else { 7 }) {
            0 => format!("({left} {} {right})", self.pick(&["<", "<=", ">", ">=", "!="])),
            1 => format!("({left} % 3 == {})", self.rng.u8(..3)),
            2 => self.pick(&["flag", "!flag", "(sum > 20.0)"]).into(),
            3 => format!("({right} % 4 != 0 && {left} % ({right} % 4) == 0)"),
            4 => format!("({} && {})", self.condition(depth - 1), self.condition(depth - 1)),
            _ => format!("({} || {})", self.condition(depth - 1), self.condition(depth - 1)),
        }
    }

    fn assignment(&mut self) -> String {
        match self.rng.u8(..9) {
            0 => format!("sum = sum * 0.5 + ({} % 32) as f32;", self.number(1)),
            1 => format!("pairs[{}].1 += sum;", self.index(3)),
            2 => format!("flag = {};", self.condition(1)),
            3 => format!(
                "({}, {}) = ({}, {});",
                self.place(),
                self.place(),
                self.number(1),
                self.number(0)
            ),
            4 => format!("grid[{}] = [{}, {}];", self.index(3), self.number(0), self.number(1)),
            5 => format!("{} ^= {};", self.place(), self.number(1)),
            _ => format!("{} = {};", self.place(), self.number(2)),
        }
    }

    fn jump(&mut self) -> String {
        if self.loops.is_empty() || self.rng.u8(..6) == 0 {
            return format!("return {RESULT};");
        }
        let label = self.loops[self.rng.usize(..self.loops.len())].clone();
        format!("{} '{label};", self.pick(&["break", "continue"]))
    }

    fn block(&mut self, depth: u32) -> String {
        let in_scope = self.constants.len();
        let statements: Vec<String> =
            (0..self.rng.u8(1..=3)).map(|_| self.statement(depth)).collect();
        self.constants.truncate(in_scope);
        statements.join("\n")
    }

    fn any_loop(&mut self, depth: u32) -> String {
        let (label, counter, bound) =
            (self.name('l'), self.name('i'), format!("{} % 5", self.number(1)));
        self.loops.push(label.clone());
        self.constants.push(counter.clone());
        let body = self.block(depth - 1);
        self.constants.pop();
        self.loops.pop();
        let counted = |range: String| format!("'{label}: for {counter} in {range} {{ {body} }}");
        let start = format!("let mut {counter} = {bound};");
        match self.rng.u8(..6) {
            0 => counted(format!("1..={bound}")),
            1 => counted(format!("(0..{bound}).rev()")),
            2 => format!("{start} '{label}: while {counter} < limit {{ {counter} += 1; {body} }}"),
            3 => format!(
                "{start} '{label}: loop {{ if {counter} == 0 {{ break; }} {counter} -= 1; {body} }}"
            ),
            _ => counted(format!("{bound}..limit")),
        }
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.rng.u8(..if depth == 0 { 4 } else { 10 }) {
            0 => {
                let (name, value) = (self.name('k'), self.number(1));
                self.constants.push(name.clone());
                format!("let {name} = {value};")
            }
            1 => format!(
                "if {} && {} {{ {} {} }}",
                self.condition(0),
                self.condition(0),
                self.assignment(),
                self.jump()
            ),
            2 | 3 => self.assignment(),
            4 => format!("if {} {{ {} }}", self.condition(1), self.block(depth - 1)),
            5 | 6 => {
                let [first, second] = [(); 2].map(|()| self.condition(1));
                let [one, two, three] = [depth - 1, 0, depth - 1].map(|depth| self.block(depth));
                format!("if {first} {{ {one} }} else if {second} {{ {two} }} else {{ {three} }}")
            }
            _ => self.any_loop(depth),
        }
    }
}

/// The source of an array of `count` calls of `program!`.
pub fn write(seed: u64, count: usize) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        constants: vec!["limit".into()],
        loops: Vec::new(),
        name_count: 0,
    };
    let mut program = || {
        // Neither a trivial program, nor one that nears the limit on steps.
        let bodies = std::iter::repeat_with(|| {
            format!("{{ {} }} {{ {} }}", writer.block(3), writer.block(2))
        });
        let body = bodies
            .into_iter()
            .find(|body| (1000..2500).contains(&body.len()))
            .expect("an endless list");
        format!("program!(x, table, limit, {{ {PROLOGUE} {body} {RESULT} }}),\n")
    };
    format!("[{}]", (0..count).map(|_| program()).collect::<String>())
}
