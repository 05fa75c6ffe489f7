//! Reads a formula as a person would, from its text alone, and works it out exactly.

use num_rational::BigRational as Number;

pub fn number(integer: i128) -> Number {
    Number::from_integer(integer.into())
}

pub fn modulo(a: &Number, b: &Number) -> Number {
    a - b * (a / b).floor()
}

fn small(number: &Number) -> Option<i32> {
    number.to_string().parse().ok().filter(|small: &i32| small.abs() <= 2000)
}

fn divided(a: Number, b: Number) -> Option<Number> {
    (b != number(0)).then(|| a / b)
}

/// `None` is a number that is undefined or too large to work out, or a name that has no value.
type Answer = Option<Number>;

pub struct Calculator<'a> {
    pub rest: &'a str,
    pub names: &'a dyn Fn(&str) -> Answer,
}

impl<'a> Calculator<'a> {
    pub fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    #[track_caller]
    fn expect(&mut self, text: &str) {
        assert!(self.eat(text), "expected `{text}` at `{}`", self.rest);
    }

    pub fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && !"_′".contains(c));
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        word
    }

    pub fn formula(&mut self) -> Answer {
        let first = self.sum();
        if !self.eat(" if ") {
            return first;
        }
        let holds = self.condition();
        self.expect(", else ");
        let other = self.formula();
        if holds? { first } else { other }
    }

    /// One comparison, or a row of them.
    pub fn condition(&mut self) -> Option<bool> {
        let mut left = self.sum();
        let divisor = match () {
            _ if self.eat(" is even") => Some(Some(number(2))),
            _ => self.eat(" is a multiple of ").then(|| self.sum()),
        };
        if let Some(divisor) = divisor {
            return Some(divided(left?, divisor?)?.is_integer());
        }
        let mut holds = Some(true);
        let signs = [" = ", " ≠ ", " < ", " ≤ ", " > ", " ≥ "];
        while let Some(sign) = signs.iter().position(|sign| self.eat(sign)) {
            let right = self.sum();
            let order = left.zip(right.clone());
            let one = order.map(|(a, b)| [a == b, a != b, a < b, a <= b, a > b, a >= b][sign]);
            (holds, left) = (holds.zip(one).map(|(all, one)| all && one), right);
        }
        holds
    }

    fn sum(&mut self) -> Answer {
        let mut sum = if self.eat("−") { self.product().map(|it| -it) } else { self.product() };
        while let Some(sign) = [(" + ", 1), (" − ", -1)].iter().find(|it| self.eat(it.0)) {
            sum = sum.zip(self.product()).map(|(sum, term)| sum + number(sign.1) * term);
        }
        sum
    }

    fn product(&mut self) -> Answer {
        let mut product = self.power();
        loop {
            let written = ["·", "/", " mod ", " rem "].into_iter().find(|it| self.eat(it));
            let Some(operator) = written.or(self.rest.starts_with('(').then_some("·")) else {
                return product;
            };
            product = product.zip(self.power()).and_then(|(a, b)| match operator {
                "·" => Some(a * b),
                "/" => divided(a, b),
                " mod " => (b != number(0)).then(|| modulo(&a, &b)),
                _ => Some(&a - &b * divided(a.clone(), b.clone())?.trunc()),
            });
        }
    }

    fn power(&mut self) -> Answer {
        let mut base = self.atom();
        if self.eat("!") {
            let factors = base.as_ref().and_then(small).filter(|&top| top >= 0).map(|top| 1..=top);
            base = factors.map(|factors| factors.map(|it| number(it.into())).product());
        }
        if !self.eat("^") {
            return base;
        }
        let exponent = small(&self.atom()?).filter(|&exponent| exponent >= 0)?;
        Some(base?.pow(exponent))
    }

    fn list(&mut self) -> Vec<Answer> {
        let mut entries = vec![self.formula()];
        while self.eat(", ") {
            entries.push(self.formula());
        }
        self.expect(")");
        entries
    }

    fn enclosed(&mut self, close: &str) -> Answer {
        let inner = self.formula();
        self.expect(close);
        inner
    }

    fn atom(&mut self) -> Answer {
        let doublings =
            |goal: Number| (0..).find(|&n| number(2).pow(n) >= goal).map(|n| number(n.into()));
        if self.eat("(") {
            let mut entries = self.list();
            let place = if self.eat("[") { small(&self.enclosed("]")?)? } else { 0 };
            return entries.swap_remove(place as usize);
        } else if self.eat("⌈log₂ ") {
            return doublings(self.enclosed("⌉")?);
        } else if self.eat("⌈") {
            return Some(self.enclosed("⌉")?.ceil());
        } else if self.eat("⌊") {
            return Some(self.enclosed("⌋")?.floor());
        }
        let word = self.word();
        assert!(!word.is_empty(), "expected a number at `{}`", self.rest);
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            return Some(word.parse().expect("a number"));
        }
        let width = word.strip_prefix("int").and_then(|bits| bits.parse().ok());
        if !["max", "min", "trunc", "bits"].contains(&word) && width.is_none() {
            return (self.names)(word);
        }
        self.expect("(");
        let arguments = self.list().into_iter().collect::<Option<Vec<_>>>()?;
        match (word, width.map(|bits: i32| number(2).pow(bits - 1))) {
            (_, Some(half)) => Some(modulo(&(&arguments[0] + &half), &(&half + &half)) - half),
            ("max", _) => arguments.into_iter().max(),
            ("min", _) => arguments.into_iter().min(),
            ("trunc", _) => Some(arguments[0].trunc()),
            _ => doublings(&arguments[0] + number(1)),
        }
    }
}
