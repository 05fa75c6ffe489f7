//! The number that a formula is, in exact fractions.

use std::cmp::Ordering;

use phiscope_ir::Width;

use super::Operator::{self, *};
use super::{Formula, Term};
use crate::ratio::Ratio;

/// How many terms one evaluation may visit. A chain is stepped, so they grow with its trips.
const FUEL: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// It divides by zero, or the like.
    Undefined,
    /// A number on the way to it has more than 127 bits.
    TooLarge,
    /// A name has no number, or a chain takes too many steps.
    Unknown,
}

/// How each part that was worked out compares: a term with zero, or an operand with the one before
/// it. A part is known by a number that holds for as long as its formula does.
pub type Signs = Vec<(usize, Ordering)>;

pub struct Outcome {
    pub number: Number,
    pub signs: Signs,
    /// How many terms were visited.
    pub cost: u32,
}

/// What the student may mean by `/`.
#[derive(Clone, Copy, PartialEq)]
pub enum Division {
    Exact,
    Truncating,
    Flooring,
}

type Number = Result<Ratio, Fault>;

fn fits(number: Option<i128>) -> Result<i128, Fault> {
    number.filter(|&it| it != i128::MIN).ok_or(Fault::TooLarge)
}

fn times(a: i128, b: i128) -> Result<i128, Fault> {
    fits(a.checked_mul(b))
}

fn whole(number: i128) -> Number {
    Ok(Ratio(number, 1))
}

/// It can be negated.
fn fitting(number: Option<Ratio>) -> Number {
    number.filter(|it| it.0 != i128::MIN).ok_or(Fault::TooLarge)
}

fn fraction(top: i128, bottom: i128) -> Number {
    if bottom == 0 { Err(Fault::Undefined) } else { fitting(Ratio::new(top, bottom)) }
}

impl Ratio {
    pub fn integer(self) -> Result<i128, Fault> {
        if self.1 == 1 { Ok(self.0) } else { Err(Fault::Undefined) }
    }

    fn floor(self) -> i128 {
        self.0.div_euclid(self.1)
    }

    fn order(self, other: Ratio) -> Result<Ordering, Fault> {
        Ok(times(self.0, other.1)?.cmp(&times(other.0, self.1)?))
    }

    fn over(self, other: Ratio) -> Number {
        fraction(times(self.0, other.1)?, times(self.1, other.0)?)
    }

    fn power(self, exponent: i128) -> Number {
        let size = u32::try_from(exponent.abs()).map_err(|_| Fault::TooLarge)?;
        let (top, bottom) = (fits(self.0.checked_pow(size))?, fits(self.1.checked_pow(size))?);
        if exponent < 0 { fraction(bottom, top) } else { fraction(top, bottom) }
    }

    /// Between two whole numbers it is the middle, which rounds as the true logarithm does.
    fn logarithm(self, base: u32) -> Number {
        if self.0 <= 0 {
            return Err(Fault::Undefined);
        }
        let (base, mut exponent) = (Ratio(base.into(), 1), 0);
        while base.power(exponent)?.order(self)?.is_gt() {
            exponent -= 1;
        }
        while base.power(exponent + 1)?.order(self)?.is_le() {
            exponent += 1;
        }
        fraction(2 * exponent + i128::from(base.power(exponent)? != self), 2)
    }
}

impl Formula {
    /// `values` are those of the names. Unsigned operations work at `width`.
    pub fn evaluate(&self, values: Vec<i128>, division: Division, width: Width) -> Outcome {
        let signs = Some(Signs::new());
        let mut evaluator = Evaluator { values, width, fuel: FUEL, signs };
        let number = evaluator.term(&self.term, division);
        Outcome { number, signs: evaluator.signs.unwrap_or_default(), cost: FUEL - evaluator.fuel }
    }
}

struct Evaluator {
    values: Vec<i128>,
    width: Width,
    fuel: u32,
    /// None are noted while a chain is stepped.
    signs: Option<Signs>,
}

impl Evaluator {
    fn term(&mut self, term: &Term, division: Division) -> Number {
        self.fuel = self.fuel.checked_sub(1).ok_or(Fault::Unknown)?;
        let number = self.number(term, division)?;
        if !matches!(term, Term::Number(_)) {
            self.note(term, 0, number.0.cmp(&0));
        }
        Ok(number)
    }

    fn note(&mut self, term: &Term, aspect: usize, sign: Ordering) {
        let part = std::ptr::from_ref(term).addr() + aspect;
        self.signs.iter_mut().for_each(|signs| signs.push((part, sign)));
    }

    fn number(&mut self, term: &Term, division: Division) -> Number {
        match *term {
            Term::Number(number) => Ok(number),
            Term::Name(name) => whole(fits(Some(self.values[name]))?),
            Term::Apply(Choose, ref terms) => {
                let fails = self.term(&terms[0], division)?.0 == 0;
                self.term(&terms[1 + usize::from(fails)], division)
            }
            Term::Apply(Entry, ref terms) => {
                let place = usize::try_from(self.term(&terms[0], division)?.integer()?).ok();
                self.term(
                    place.and_then(|it| terms[1..].get(it)).ok_or(Fault::Undefined)?,
                    division,
                )
            }
            Term::Apply(operator, ref terms) => {
                let rounds = matches!(operator, Floor | Ceiling | Truncate);
                let inner = if rounds { Division::Exact } else { division };
                let mut number = self.term(&terms[0], inner)?;
                if terms.len() == 1 {
                    return unary(operator, number, division);
                }
                for term in &terms[1..] {
                    let other = self.term(term, inner)?;
                    if !matches!(operator, Add | Subtract | Multiply | Power)
                        && let Ok(order) = number.order(other)
                    {
                        self.note(term, 1, order);
                    }
                    number = self.binary(operator, number, other, division)?;
                }
                Ok(number)
            }
            Term::Periodic(trips, ref terms) => self.term(
                &terms[self.values[trips].rem_euclid(terms.len() as i128) as usize],
                division,
            ),
            Term::Peeled(trips, ref terms) => match self.values[trips] {
                0 => self.term(&terms[0], division),
                done => self.after(trips, done - 1, &terms[1], division),
            },
            Term::Chain(trips, ref parts, ref operators) => {
                let mut numbers = Vec::new();
                for part in parts {
                    numbers.push(self.after(trips, 0, part, division)?);
                }
                let last = &parts[operators.len()];
                if operators.iter().all(|&it| it == Add) && !last.mentions(trips) {
                    return self.polynomial(&numbers, self.values[trips]);
                }
                let signs = self.signs.take();
                let number = self.stepped(trips, numbers, last, operators, division);
                self.signs = signs;
                number
            }
        }
    }

    /// `{a,+,b,+,c}` is a + b·C(t, 1) + c·C(t, 2).
    fn polynomial(&self, numbers: &[Ratio], trips: i128) -> Number {
        let (mut sum, mut ways) = (numbers[0], 1);
        for (degree, &number) in (1..).zip(&numbers[1..]) {
            ways = times(ways, trips - degree + 1)? / degree;
            let part = self.binary(Multiply, number, Ratio(ways, 1), Division::Exact)?;
            sum = self.binary(Add, sum, part, Division::Exact)?;
        }
        Ok(sum)
    }

    fn stepped(
        &mut self,
        trips: usize,
        mut numbers: Vec<Ratio>,
        last: &Term,
        operators: &[Operator],
        division: Division,
    ) -> Number {
        for done in 0..self.values[trips] {
            // The last step may itself change from trip to trip.
            numbers[operators.len()] = self.after(trips, done, last, division)?;
            for (place, &operator) in operators.iter().enumerate() {
                numbers[place] =
                    self.binary(operator, numbers[place], numbers[place + 1], division)?;
            }
        }
        Ok(numbers[0])
    }

    fn after(&mut self, trips: usize, done: i128, term: &Term, division: Division) -> Number {
        let before = std::mem::replace(&mut self.values[trips], done);
        let number = self.term(term, division);
        self.values[trips] = before;
        number
    }

    fn binary(&self, operator: Operator, a: Ratio, b: Ratio, division: Division) -> Number {
        let unsigned = || whole(self.width.wrap(a.integer()? as u128) as i128);
        let two_to = || Ratio(2, 1).power(b.integer()?);
        match operator {
            Add => fitting(a.plus(b)),
            Subtract => self.binary(Add, a, Ratio(-b.0, b.1), division),
            Multiply => fitting(a.times(b)),
            Divide => rounded(a.over(b)?, division),
            Quotient => rounded(a.over(b)?, Division::Truncating),
            UnsignedQuotient => whole(unsigned()?.over(b)?.floor()),
            Remainder => whole(a.integer()?.checked_rem(b.integer()?).ok_or(Fault::Undefined)?),
            Modulo => whole(a.integer()?.checked_rem_euclid(b.integer()?).ok_or(Fault::Undefined)?),
            Power => a.power(b.integer()?),
            ShiftLeft => self.binary(Multiply, a, two_to()?, division),
            ShiftRight => whole(a.over(two_to()?)?.floor()),
            UnsignedShiftRight => whole(unsigned()?.over(two_to()?)?.floor()),
            Compare(predicate) => whole(predicate.accepts(a.order(b)?).into()),
            Max => Ok(if a.order(b)?.is_lt() { b } else { a }),
            Min => Ok(if a.order(b)?.is_lt() { a } else { b }),
            _ => Err(Fault::Undefined),
        }
    }
}

fn rounded(number: Ratio, division: Division) -> Number {
    match division {
        Division::Exact => Ok(number),
        Division::Truncating => whole(number.0 / number.1),
        Division::Flooring => whole(number.floor()),
    }
}

fn unary(operator: Operator, a: Ratio, division: Division) -> Number {
    match operator {
        Floor => whole(a.floor()),
        Ceiling => whole(-Ratio(-a.0, a.1).floor()),
        Truncate => rounded(a, Division::Truncating),
        Absolute => Ok(Ratio(a.0.abs(), a.1)),
        Factorial if a.0 >= 0 => whole((1..=a.integer()?).try_fold(1, times)?),
        Bits if a.0 >= 0 => whole((128 - a.integer()?.leading_zeros()).into()),
        Logarithm(base) => rounded(a.logarithm(base)?, division),
        Wrap(bits) => whole(a.integer()? << (128 - bits) >> (128 - bits)),
        _ => Err(Fault::Undefined),
    }
}
