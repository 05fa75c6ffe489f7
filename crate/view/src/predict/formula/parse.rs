//! Reads a formula. All that the page prints can be typed as it stands.

use phiscope_ir::Predicate;

use super::Operator::{self, *};
use super::{Formula, Ratio, TRIPS, Term};
use crate::listing::shorten;
use crate::prose::RAISED;
use crate::scanner::{Scanner, is_in_name};

/// They bound the depth of every recursion over a formula.
const MAX_CHARACTERS: usize = 300;
const MAX_DEPTH: usize = 24;

/// Each spelling comes before those that it starts with. A higher level binds tighter.
const INFIX: [(&str, u8, Operator); 19] = [
    ("<<", 2, ShiftLeft),
    (">>>", 2, UnsignedShiftRight),
    (">>ᵤ", 2, UnsignedShiftRight),
    ("lshr", 2, UnsignedShiftRight),
    (">>", 2, ShiftRight),
    ("ashr", 2, ShiftRight),
    ("smax", 2, Max),
    ("smin", 2, Min),
    ("+", 3, Add),
    ("-", 3, Subtract),
    ("*", 4, Multiply),
    ("//", 4, Quotient),
    ("div", 4, Quotient),
    ("/u ", 4, UnsignedQuotient),
    ("/s ", 4, Quotient),
    ("/", 4, Divide),
    ("%", 4, Remainder),
    ("rem", 4, Remainder),
    ("mod", 4, Modulo),
];
const COMPARISON: u8 = 1;
const PRODUCT: u8 = 4;

/// With the fewest and the most arguments.
const FUNCTIONS: [(&str, Operator, usize, usize); 12] = [
    ("max", Max, 2, usize::MAX),
    ("min", Min, 2, usize::MAX),
    ("floor", Floor, 1, 1),
    ("ceil", Ceiling, 1, 1),
    ("ceiling", Ceiling, 1, 1),
    ("trunc", Truncate, 1, 1),
    ("abs", Absolute, 1, 1),
    ("bits", Bits, 1, 1),
    ("pow", Power, 2, 2),
    ("lg", Logarithm(2), 1, 1),
    ("fact", Factorial, 1, 1),
    ("factorial", Factorial, 1, 1),
];

type Parsed = Result<Term, String>;

struct Parser<'a> {
    text: Scanner<'a>,
    depth: usize,
    formula: Formula,
}

impl Formula {
    /// The error is a sentence.
    pub fn parse(text: &str) -> Result<Formula, String> {
        if text.chars().count() > MAX_CHARACTERS {
            return Err(format!("An answer can have {MAX_CHARACTERS} characters at most."));
        }
        let plain = |c: char| match c {
            '−' | '–' => '-',
            '·' | '×' | '⋅' | '∗' => '*',
            '÷' => '/',
            _ if c.is_whitespace() => ' ',
            _ => c,
        };
        let text = text.chars().map(plain).collect::<String>().replace("**", "^");
        let (names, numbers) = Default::default();
        let formula =
            Formula { term: number(0), names, numbers, has_division: false, has_logarithm: false };
        let mut parser = Parser { text: Scanner::new(&text), depth: 0, formula };
        let term = parser.whole()?;
        match parser.text.rest {
            "" => Ok(Formula { term, ..parser.formula }),
            _ => Err(parser.text.expected("an operator")),
        }
    }
}

fn number(number: i128) -> Term {
    Term::Number(Ratio(number, 1))
}

impl Parser<'_> {
    fn nested(&mut self, parse: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            return Err("The formula is nested too deeply.".into());
        }
        self.depth += 1;
        let term = parse(self);
        self.depth -= 1;
        term
    }

    fn whole(&mut self) -> Parsed {
        self.nested(Self::conditional)
    }

    /// `c ? a : b`, or `a if c, else b`.
    fn conditional(&mut self) -> Parsed {
        let first = self.infix(COMPARISON)?;
        if self.text.eat("?") {
            let then = self.whole()?;
            self.text.expect(":")?;
            return Ok(Term::Apply(Choose, vec![first, then, self.whole()?]));
        }
        if !self.text.eat("if") {
            return Ok(first);
        }
        let mut condition = self.infix(COMPARISON)?;
        if self.text.eat("is") {
            let is_even = self.text.eat("even");
            if !is_even {
                self.text.expect("odd")?;
            }
            let parity = Term::Apply(Modulo, vec![condition, number(2)]);
            let predicate = if is_even { Predicate::Eq } else { Predicate::Ne };
            condition = Term::Apply(Compare(predicate), vec![parity, number(0)]);
        }
        self.text.eat(",");
        self.text.expect("else")?;
        Ok(Term::Apply(Choose, vec![condition, first, self.whole()?]))
    }

    fn infix(&mut self, least: u8) -> Parsed {
        let mut left = self.signed()?;
        loop {
            let is_keyword = ["if", "is", "else"].iter().any(|word| self.text.is_at(word));
            let is_factor =
                self.text.rest.starts_with(|c: char| c.is_alphabetic() || "(⌊⌈{".contains(c));
            let relation = self.text.relation().map(|it| (it.0, COMPARISON, Compare(it.1)));
            let infix = INFIX.into_iter().find(|it| self.text.is_at(it.0)).or(relation);
            let (spelling, level, operator) = match infix {
                Some(infix) => infix,
                None if is_factor && !is_keyword => ("", PRODUCT, Multiply),
                None => return Ok(left),
            };
            if level < least {
                return Ok(left);
            }
            self.text.skip(spelling);
            self.formula.has_division |= operator == Divide;
            left = Term::Apply(operator, vec![left, self.infix(level + 1)?]);
        }
    }

    fn signed(&mut self) -> Parsed {
        if self.text.eat("-") {
            return Ok(Term::Apply(Subtract, vec![number(0), self.nested(Self::signed)?]));
        }
        self.text.eat("+");
        let mut term = self.atom()?;
        if !self.text.is_at("!=") && self.text.eat("!") {
            term = Term::Apply(Factorial, vec![term]);
        }
        let digits = self.text.take_while(|c| RAISED.contains(c));
        let digit = |c| RAISED.chars().position(|it| it == c).unwrap_or(0) as i128;
        let raised = digits.chars().fold(0i128, |sum, c| (sum * 10 + digit(c)).min(1000));
        Ok(match digits {
            "" if self.text.eat("^") => Term::Apply(Power, vec![term, self.nested(Self::signed)?]),
            "" => term,
            _ => Term::Apply(Power, vec![term, number(raised)]),
        })
    }

    fn list(&mut self, close: &str) -> Result<Vec<Term>, String> {
        let mut terms = vec![self.whole()?];
        while self.text.eat(",") {
            terms.push(self.whole()?);
        }
        self.text.expect(close).map(|()| terms)
    }

    fn atom(&mut self) -> Parsed {
        for (open, close, operator) in
            [("⌊", "⌋", Floor), ("⌈", "⌉", Ceiling), ("|", "|", Absolute)]
        {
            if self.text.eat(open) {
                let inner = self.whole()?;
                return self.text.expect(close).map(|()| Term::Apply(operator, vec![inner]));
            }
        }
        if self.text.eat("{") {
            return self.chain();
        }
        if self.text.eat("(") {
            let mut terms = self.list(")")?;
            if terms.len() == 1 {
                return Ok(terms.remove(0));
            }
            // `(a, b, c)[t mod 3]`
            self.text.expect("[")?;
            terms.insert(0, self.whole()?);
            return self.text.expect("]").map(|()| Term::Apply(Entry, terms));
        }
        if self.text.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return self.number();
        }
        let sigil = if self.text.rest.starts_with('%') && self.text.eat("%") { "%" } else { "" };
        match self.text.take_while(is_in_name) {
            "" => Err(self.text.expected("a number or a name")),
            word if sigil.is_empty() => self.word(word),
            word => Ok(Term::Name(self.name(format!("%{word}")))),
        }
    }

    fn number(&mut self) -> Parsed {
        let too_large = || "A number is too large.".to_owned();
        let (digits, radix) = match self.text.eat("0x") {
            true => (self.text.take_while(|c| c.is_ascii_hexdigit()), 16),
            false => (self.text.take_while(|c| c.is_ascii_digit() || c == '.'), 10),
        };
        let decimals = digits.split_once('.').map_or(0, |it| it.1.len() as u32);
        let scale = 10i128.checked_pow(decimals).ok_or_else(too_large)?;
        let whole = i128::from_str_radix(&digits.replacen('.', "", 1), radix);
        let whole = whole.map_err(|_| format!("“{}” is no number that fits.", shorten(digits)))?;
        self.formula.numbers.push(whole / scale);
        Ratio::new(whole, scale).map(Term::Number).ok_or_else(too_large)
    }

    fn word(&mut self, word: &str) -> Parsed {
        let plain = crate::predict::question::loosely(word);
        let suffix =
            |stem| plain.strip_prefix(stem)?.parse().ok().filter(|it| (2..=64).contains(it));
        if let Some(base) = suffix("log") {
            let argument =
                if self.text.is_at("(") { self.atom() } else { self.nested(Self::signed) };
            self.formula.has_logarithm = true;
            return Ok(Term::Apply(Logarithm(base), vec![argument?]));
        }
        let function = FUNCTIONS.iter().find(|it| it.0.eq_ignore_ascii_case(word)).copied();
        let function = function.or(suffix("int").map(|bits| ("", Wrap(bits), 1, 1)));
        match (word, function) {
            ("log" | "ln", _) => Err("Give the logarithm its base, as in log2(n).".into()),
            ("periodic" | "peeled", _) if self.text.eat("(") => {
                let terms = self.list(")")?;
                match (word, self.trips()) {
                    ("periodic", trips) => Ok(Term::Periodic(trips, terms)),
                    (_, trips) if terms.len() == 2 => Ok(Term::Peeled(trips, terms)),
                    _ => Err("“peeled” takes the first value, and then the rest.".into()),
                }
            }
            (_, Some((_, operator, fewest, most))) if self.text.eat("(") => {
                let terms = self.list(")")?;
                match (fewest..=most).contains(&terms.len()) {
                    true => Ok(Term::Apply(operator, terms)),
                    false => Err(format!("“{word}” cannot take {} of them.", terms.len())),
                }
            }
            _ => Ok(Term::Name(self.name(word.into()))),
        }
    }

    fn name(&mut self, name: String) -> usize {
        let names = &mut self.formula.names;
        names.iter().position(|it| *it == name).unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        })
    }

    /// `{a,+,b,*,c}`, after its brace.
    fn chain(&mut self) -> Parsed {
        let (mut parts, mut operators) = (vec![self.whole()?], Vec::new());
        while self.text.eat(",") {
            let (spelling, rest) = self.text.rest.split_once(',').unwrap_or_default();
            let infix = INFIX.iter().find(|it| it.0.trim() == spelling.trim());
            let operator = infix.ok_or_else(|| self.text.expected("an operator and a comma"))?.2;
            operators.push(if operator == Divide { Quotient } else { operator });
            self.text.rest = rest.trim_start();
            parts.push(self.whole()?);
        }
        self.text.expect("}")?;
        let trips = self.trips();
        // `{a,+,{b,+,c}}` is `{a,+,b,+,c}`, which is quicker to work out.
        let is_own = |last: &mut Term| matches!(*last, Term::Chain(own, ..) if own == trips);
        if let Some(Term::Chain(_, more, between)) = parts.pop_if(is_own) {
            parts.extend(more);
            operators.extend(between);
        }
        Ok(Term::Chain(trips, parts, operators))
    }

    /// The loop that may follow a chain: `L1`, `_L1`, `_(Loop 1)` or LLVM's `<nsw><%head>`.
    fn trips(&mut self) -> usize {
        while self.text.eat_any(&["<nsw>", "<nuw>", "<nw>"]) {}
        let close = [("<%", '>'), ("<L", '>'), ("_(", ')'), ("_{", '}')].into_iter();
        let close = close.filter(|it| self.text.rest.starts_with(it.0)).map(|it| it.1).next();
        let is_short =
            self.text.rest.strip_prefix('L').is_some_and(|it| it.starts_with(char::is_numeric));
        let label = match close.and_then(|close| self.text.rest.split_once(close)) {
            Some((label, rest)) => {
                self.text.rest = rest.trim_start();
                label.trim_start_matches(['<', '_', '(', '{'])
            }
            None if is_short || self.text.eat("_") => self.text.take_while(is_in_name),
            None => return self.name(TRIPS.into()),
        };
        self.name(format!("{TRIPS}_{label}"))
    }
}
