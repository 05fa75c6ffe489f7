//! Reads a formula. All that the page prints can be typed as it stands.

use super::Operator::{self, *};
use super::{Formula, Ratio, TRIPS, Term};
use crate::listing::shorten;

/// They bound the depth of every recursion over a formula.
const MAX_CHARACTERS: usize = 300;
const MAX_DEPTH: usize = 24;
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// Each spelling comes before those that it starts with. A higher level binds tighter.
const INFIX: [(&str, u8, Operator); 29] = [
    ("<<", 2, ShiftLeft),
    (">>>", 2, UnsignedShiftRight),
    (">>ᵤ", 2, UnsignedShiftRight),
    ("lshr", 2, UnsignedShiftRight),
    (">>", 2, ShiftRight),
    ("ashr", 2, ShiftRight),
    ("<=", 1, Compare([true, true, false])),
    ("≤", 1, Compare([true, true, false])),
    (">=", 1, Compare([false, true, true])),
    ("≥", 1, Compare([false, true, true])),
    ("<", 1, Compare([true, false, false])),
    (">", 1, Compare([false, false, true])),
    ("==", 1, Compare([false, true, false])),
    ("=", 1, Compare([false, true, false])),
    ("!=", 1, Compare([true, false, true])),
    ("≠", 1, Compare([true, false, true])),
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
    rest: &'a str,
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
        let mut parser = Parser { rest: text.trim(), depth: 0, formula };
        let term = parser.whole()?;
        match parser.rest {
            "" => Ok(Formula { term, ..parser.formula }),
            _ => Err(parser.expected("an operator")),
        }
    }
}

fn number(number: i128) -> Term {
    Term::Number(Ratio(number, 1))
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() && !RAISED.contains(c) || "_.′″'’$".contains(c)
}

impl<'a> Parser<'a> {
    fn is_at(&self, spelling: &str) -> bool {
        let is_word = spelling.chars().all(|c| c.is_ascii_alphabetic());
        self.rest.strip_prefix(spelling).is_some_and(|it| !(is_word && it.starts_with(is_in_name)))
    }

    fn eat(&mut self, spelling: &str) -> bool {
        let is_there = self.is_at(spelling);
        if is_there {
            self.rest = self.rest[spelling.len()..].trim_start();
        }
        is_there
    }

    fn take_while(&mut self, test: fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !test(c)).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        taken
    }

    fn expected(&self, what: &str) -> String {
        match self.rest {
            "" => format!("Expected {what} at the end."),
            rest => format!("Expected {what} at “{}”.", shorten(rest)),
        }
    }

    fn expect(&mut self, spelling: &str) -> Result<(), String> {
        if self.eat(spelling) { Ok(()) } else { Err(self.expected(&format!("“{spelling}”"))) }
    }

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
        let first = self.infix(1)?;
        if self.eat("?") {
            let then = self.whole()?;
            self.expect(":")?;
            return Ok(Term::Apply(Choose, vec![first, then, self.whole()?]));
        }
        if !self.eat("if") {
            return Ok(first);
        }
        let mut condition = self.infix(1)?;
        if self.eat("is") {
            let is_even = self.eat("even");
            if !is_even {
                self.expect("odd")?;
            }
            let parity = Term::Apply(Modulo, vec![condition, number(2)]);
            condition = Term::Apply(Compare([false, is_even, !is_even]), vec![parity, number(0)]);
        }
        self.eat(",");
        self.expect("else")?;
        Ok(Term::Apply(Choose, vec![condition, first, self.whole()?]))
    }

    fn infix(&mut self, least: u8) -> Parsed {
        let mut left = self.signed()?;
        loop {
            let is_keyword = ["if", "is", "else"].iter().any(|word| self.is_at(word));
            let is_factor =
                self.rest.starts_with(|c: char| c.is_alphabetic() || "(⌊⌈{".contains(c));
            let (spelling, level, operator) = match INFIX.iter().find(|it| self.is_at(it.0)) {
                Some(&infix) => infix,
                None if is_factor && !is_keyword => ("", PRODUCT, Multiply),
                None => return Ok(left),
            };
            if level < least {
                return Ok(left);
            }
            self.rest = self.rest[spelling.len()..].trim_start();
            self.formula.has_division |= operator == Divide;
            left = Term::Apply(operator, vec![left, self.infix(level + 1)?]);
        }
    }

    fn signed(&mut self) -> Parsed {
        if self.eat("-") {
            return Ok(Term::Apply(Subtract, vec![number(0), self.nested(Self::signed)?]));
        }
        self.eat("+");
        let mut term = self.atom()?;
        if !self.is_at("!=") && self.eat("!") {
            term = Term::Apply(Factorial, vec![term]);
        }
        let digits = self.take_while(|c| RAISED.contains(c));
        let digit = |c| RAISED.chars().position(|it| it == c).unwrap_or(0) as i128;
        let raised = digits.chars().fold(0i128, |sum, c| (sum * 10 + digit(c)).min(1000));
        Ok(match digits {
            "" if self.eat("^") => Term::Apply(Power, vec![term, self.nested(Self::signed)?]),
            "" => term,
            _ => Term::Apply(Power, vec![term, number(raised)]),
        })
    }

    fn list(&mut self, close: &str) -> Result<Vec<Term>, String> {
        let mut terms = vec![self.whole()?];
        while self.eat(",") {
            terms.push(self.whole()?);
        }
        self.expect(close).map(|()| terms)
    }

    fn atom(&mut self) -> Parsed {
        for (open, close, operator) in
            [("⌊", "⌋", Floor), ("⌈", "⌉", Ceiling), ("|", "|", Absolute)]
        {
            if self.eat(open) {
                let inner = self.whole()?;
                return self.expect(close).map(|()| Term::Apply(operator, vec![inner]));
            }
        }
        if self.eat("{") {
            return self.chain();
        }
        if self.eat("(") {
            let mut terms = self.list(")")?;
            if terms.len() == 1 {
                return Ok(terms.remove(0));
            }
            // `(a, b, c)[t mod 3]`
            self.expect("[")?;
            terms.insert(0, self.whole()?);
            return self.expect("]").map(|()| Term::Apply(Entry, terms));
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return self.number();
        }
        let sigil = if self.rest.starts_with('%') && self.eat("%") { "%" } else { "" };
        match self.take_while(is_in_name) {
            "" => Err(self.expected("a number or a name")),
            word if sigil.is_empty() => self.word(word),
            word => Ok(Term::Name(self.name(format!("%{word}")))),
        }
    }

    fn number(&mut self) -> Parsed {
        let too_large = || "A number is too large.".to_owned();
        let (digits, radix) = match self.eat("0x") {
            true => (self.take_while(|c| c.is_ascii_hexdigit()), 16),
            false => (self.take_while(|c| c.is_ascii_digit() || c == '.'), 10),
        };
        let decimals = digits.split_once('.').map_or(0, |it| it.1.len() as u32);
        let scale = 10i128.checked_pow(decimals).ok_or_else(too_large)?;
        let whole = i128::from_str_radix(&digits.replacen('.', "", 1), radix);
        let whole = whole.map_err(|_| format!("“{}” is no number that fits.", shorten(digits)))?;
        self.formula.numbers.push(whole / scale);
        Ratio::new(whole, scale).map(Term::Number).map_err(|_| too_large())
    }

    fn word(&mut self, word: &str) -> Parsed {
        let plain = crate::predict::question::loosely(word);
        let suffix =
            |stem| plain.strip_prefix(stem)?.parse().ok().filter(|it| (2..=64).contains(it));
        if let Some(base) = suffix("log") {
            let argument = if self.is_at("(") { self.atom() } else { self.nested(Self::signed) };
            self.formula.has_logarithm = true;
            return Ok(Term::Apply(Logarithm(base), vec![argument?]));
        }
        let function = FUNCTIONS.iter().find(|it| it.0.eq_ignore_ascii_case(word)).copied();
        let function = function.or(suffix("int").map(|bits| ("", Wrap(bits), 1, 1)));
        match (word, function) {
            ("log" | "ln", _) => Err("Give the logarithm its base, as in log2(n).".into()),
            ("periodic" | "peeled", _) if self.eat("(") => {
                let terms = self.list(")")?;
                match (word, self.trips()) {
                    ("periodic", trips) => Ok(Term::Periodic(trips, terms)),
                    (_, trips) if terms.len() == 2 => Ok(Term::Peeled(trips, terms)),
                    _ => Err("“peeled” takes the first value, and then the rest.".into()),
                }
            }
            (_, Some((_, operator, fewest, most))) if self.eat("(") => {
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
        while self.eat(",") {
            let (spelling, rest) = self.rest.split_once(',').unwrap_or_default();
            let infix = INFIX.iter().find(|it| it.0.trim() == spelling.trim() && it.1 > 1);
            let operator = infix.ok_or_else(|| self.expected("an operator and a comma"))?.2;
            operators.push(if operator == Divide { Quotient } else { operator });
            self.rest = rest.trim_start();
            parts.push(self.whole()?);
        }
        self.expect("}")?;
        Ok(Term::Chain(self.trips(), parts, operators))
    }

    /// The loop that may follow a chain: `L1`, `_L1`, `_(Loop 1)` or LLVM's `<nsw><%head>`.
    fn trips(&mut self) -> usize {
        while ["<nsw>", "<nuw>", "<nw>"].iter().any(|flag| self.eat(flag)) {}
        let close = [("<%", '>'), ("<L", '>'), ("_(", ')'), ("_{", '}')].into_iter();
        let close = close.filter(|it| self.rest.starts_with(it.0)).map(|it| it.1).next();
        let is_short =
            self.rest.strip_prefix('L').is_some_and(|it| it.starts_with(char::is_numeric));
        let label = match close.and_then(|close| self.rest.split_once(close)) {
            Some((label, rest)) => {
                self.rest = rest.trim_start();
                label.trim_start_matches(['<', '_', '(', '{'])
            }
            None if is_short || self.eat("_") => self.take_while(is_in_name),
            None => return self.name(TRIPS.into()),
        };
        self.name(format!("{TRIPS}_{label}"))
    }
}
