//! Numbers as people type them.

use ruscope::scenario::Column;

/// How to take a lone mark before three digits, as in `20.000`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    /// As thousands: RU/s never have three decimals.
    Thousands,
    /// As decimals if it is this mark.
    Decimal(char),
}

/// Reads `20,000`, `20 000`, `20k`, `0,008` and `1.234,5`.
pub fn read_number(text: &str, notation: Notation) -> Option<f64> {
    let text = text.trim().trim_end_matches('%').trim_end();
    let (sign, text) = text.strip_prefix(['-', '−']).map_or((1.0, text), |rest| (-1.0, rest));
    let (text, power) = match text.char_indices().last()? {
        (at, 'k' | 'K') => (text[..at].trim_end(), 3),
        (at, 'm' | 'M') => (text[..at].trim_end(), 6),
        _ => (text, 0),
    };
    let (whole, fraction) = match text.rsplit_once([',', '.']) {
        Some((whole, fraction)) if is_decimal(text, whole, fraction, notation, power > 0) => {
            (whole, fraction)
        }
        _ => (text, ""),
    };
    let groups: Vec<&str> = whole.split(|mark: char| ",.'’".contains(mark) || mark.is_whitespace()).collect();
    // Groups of two are Indian: 1,00,000.
    let is_grouped = match groups[..] {
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first.len())
                && last.len() == 3
                && middle.iter().all(|it| matches!(it.len(), 2 | 3))
        }
        _ => true,
    };
    let digits = groups.concat() + fraction;
    if !is_grouped || digits.len() > 18 || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let ten_to = |power: usize| 10u64.pow(power as u32) as f64;
    Some(sign * digits.parse::<u64>().ok()? as f64 * ten_to(power) / ten_to(fraction.len()) + 0.0)
}

fn is_decimal(text: &str, whole: &str, fraction: &str, notation: Notation, has_suffix: bool) -> bool {
    let mark = char::from(text.as_bytes()[whole.len()]);
    if whole.contains(mark) {
        // A mark at the very end is a number still being typed.
        return fraction.is_empty();
    }
    let could_be_thousands = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    !could_be_thousands || has_suffix || notation == Notation::Decimal(mark)
}

/// Reads RU/s set apart by lines, tabs, semicolons, commas or spaces. A dash or an empty cell is a gap: NaN.
/// The error is the piece that could not be read.
pub fn read_list(text: &str, decimal_mark: char) -> Result<Vec<f64>, &str> {
    let one = |text: &str| {
        let value = if text == "-" { Some(f64::NAN) } else { read_number(text, Notation::Thousands) };
        let is_two = |value: f64| {
            decimal_mark != ',' && text.contains(',') && !text.contains('.') && value.fract() != 0.0
        };
        value.filter(|&value| value.is_nan() || (Column::cell(value).is_some() && !is_two(value)))
    };
    let lines = text.trim_end().lines().map(|line| line.trim_end_matches([';', ' ']));
    let cells = lines.flat_map(|line| line.split(['\t', ';'])).flat_map(|cell| cell.split(", "));
    let cells: Vec<&str> = cells
        .map(|cell| cell.trim().trim_end_matches(','))
        .map(|cell| if cell.is_empty() { "-" } else { cell })
        .collect();
    let mut values = Vec::new();
    for &cell in &cells {
        // `600 200` alone is two values, but among others it is one, and `20 000` always is.
        let is_one =
            cells.len() > 1 || cell.split(' ').skip(1).any(|word| word.len() == 3 && word.starts_with('0'));
        if let Some(value) = one(cell).filter(|_| is_one) {
            values.push(value);
            continue;
        }
        for word in cell.split_ascii_whitespace() {
            let is_list =
                word.split_once(',').is_some_and(|(first, _)| first.len() > 3 && decimal_mark != ',');
            match one(word).filter(|_| !is_list) {
                Some(value) => values.push(value),
                None => {
                    for piece in word.split(',') {
                        values.push(one(piece).filter(|_| !piece.starts_with("00")).ok_or(word)?);
                    }
                }
            }
        }
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twenty_thousand_has_many_spellings() {
        for text in [
            "20,000",
            "20 000",
            "20\u{202f}000",
            "20.000",
            "20k",
            " 20 K",
            "20'000",
            "0.02m",
            "20,000.",
            "20.000,0",
        ] {
            assert_eq!(read_number(text, Notation::Thousands), Some(20_000.0), "{text}");
        }
    }

    #[test]
    fn the_locale_settles_only_what_is_ambiguous() {
        let cases =
            [("0,008", 0.008, 0.008), ("0.008", 0.008, 0.008), ("5,001", 5_001.0, 5.001), ("1.5", 1.5, 1.5)];
        for (text, english, german) in cases {
            assert_eq!(read_number(text, Notation::Decimal('.')), Some(english), "{text}");
            assert_eq!(read_number(text, Notation::Decimal(',')), Some(german), "{text}");
        }
        assert_eq!(read_number("1,00,000", Notation::Thousands), Some(100_000.0));
        assert_eq!(read_number("1.125k", Notation::Thousands), Some(1_125.0));
        assert_eq!(read_number("−2,5 %", Notation::Decimal(',')), Some(-2.5));
    }

    #[test]
    fn what_is_not_a_number_is_refused() {
        for text in
            ["", "-", ".", "k", "1e9", "NaN", "1,2,3", "12 34", "+-1", "<b>", "١٢", "1234567890123456789"]
        {
            assert_eq!(read_number(text, Notation::Thousands), None, "{text}");
        }
    }

    #[test]
    fn lists_are_read_however_they_are_set_apart() {
        let spellings =
            ["6000 200", "6000,200", "6,000, 200", "6,000\r\n200\r\n", "6 000\t200", "6k;200", "6,000 200"];
        for text in spellings {
            assert_eq!(read_list(text, '.'), Ok(vec![6_000.0, 200.0]), "{text}");
        }
        assert_eq!(read_list("100,200,300", '.'), Ok(vec![100.0, 200.0, 300.0]));
        assert_eq!(read_list("20 000", '.'), Ok(vec![20_000.0]));
        assert_eq!(read_list("1,5\n2.000", ','), Ok(vec![1.5, 2_000.0]));
        assert!(read_list("1 - 2", '.').unwrap()[1].is_nan());
        for text in ["1000\n\n3000\n\n", "1000\r\n\r\n3000", "1000\t\t3000", "1000;;3000;"] {
            let gaps: Vec<bool> = read_list(text, '.').unwrap().into_iter().map(f64::is_nan).collect();
            assert_eq!(gaps, [false, true, false], "{text}");
        }
        assert_eq!(read_list("100\nPeak\n200", '.'), Err("Peak"));
        assert_eq!(read_list("100 -5", '.'), Err("-5"));
    }
}
