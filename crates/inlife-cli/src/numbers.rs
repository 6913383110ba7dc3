//! Numbers as they are typed in flags.

use inlife::BigUint;
use std::time::Duration;

/// A run is at most 2 to this power generations long.
pub const MOST_GENERATIONS_LOG2: u32 = 1000;

type Parsed<T> = Result<T, String>;

/// `1000`, `1_000`, `1e9`, `2.5e6` or `2^100`.
pub fn generations(text: &str) -> Parsed<BigUint> {
    let malformed = || "expected a whole number such as 1000, 1_000, 1e9 or 2^100".to_string();
    let too_many = || format!("expected at most 2^{MOST_GENERATIONS_LOG2} generations");
    let whole = |digits: &str| match digits.len() > MOST_GENERATIONS_LOG2 as usize {
        true => Err(too_many()),
        false => digits.parse::<BigUint>().map_err(|_| malformed()),
    };
    let power = |base: BigUint, exponent: &str| match u32::try_from(whole(exponent)?) {
        Ok(exponent)
            if base.bits() * u64::from(exponent) <= 4 * u64::from(MOST_GENERATIONS_LOG2) =>
        {
            Ok(base.pow(exponent))
        }
        _ => Err(too_many()),
    };
    let text = text.trim();
    let count = if let Some((base, exponent)) = text.split_once('^') {
        power(whole(base)?, exponent)?
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        // Each decimal divides by ten, so nothing but digits may be counted.
        let decimals = decimals.replace('_', "");
        if !decimals.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(malformed());
        }
        let scaled = whole(&format!("{units}{decimals}"))? * power(10u8.into(), exponent)?;
        let divisor = BigUint::from(10u8).pow(decimals.len() as u32);
        (&scaled % &divisor == BigUint::ZERO).then(|| scaled / divisor).ok_or_else(malformed)?
    } else {
        whole(text)?
    };
    (count <= BigUint::from(1u8) << MOST_GENERATIONS_LOG2).then_some(count).ok_or_else(too_many)
}

/// A number of generations other than 0.
pub fn frame_step(text: &str) -> Parsed<BigUint> {
    Some(generations(text)?).filter(|step| step.bits() > 0).ok_or("expected 1 or more".into())
}

/// How far a search for the end of a pattern goes.
pub fn limit(text: &str) -> Parsed<u64> {
    let limit = u64::try_from(generations(text)?).ok();
    limit.filter(|limit| (1..=1 << 62).contains(limit)).ok_or("expected 1 to 2^62".into())
}

/// A number of soups, or the number of one.
pub fn soups(text: &str) -> Parsed<u64> {
    u64::try_from(generations(text)?).map_err(|_| "expected less than 2^64".into())
}

/// A rate that a GIF can hold and that browsers keep to.
pub fn frame_rate(text: &str) -> Parsed<f64> {
    let rate = text.parse().ok().filter(|rate| (0.01..=50.0).contains(rate));
    rate.ok_or("expected a number from 0.01 to 50".into())
}

/// A time limit, such as `5` or `0.5`.
pub fn seconds(text: &str) -> Parsed<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected from 0.001 to 86400 seconds".into())
}

/// `640x480`.
pub fn size(text: &str) -> Parsed<(usize, usize)> {
    let side = |text: &str| text.trim().replace('_', "").parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(x, y)| side(x).zip(side(y)));
    sides.ok_or("expected a width and a height of 1 or more, as in 640x480".into())
}

/// `512M`, `1.5G` or `4GiB`. The units are powers of 1024.
pub fn bytes(text: &str) -> Parsed<usize> {
    let text = text.to_ascii_uppercase();
    let text = text.trim_end_matches("IB").trim_end_matches('B');
    let unit =
        (1..).zip(['K', 'M', 'G', 'T']).find_map(|(n, unit)| Some((text.strip_suffix(unit)?, n)));
    let (number, power) = unit.unwrap_or((text, 0));
    match number.trim().parse::<f64>() {
        Ok(number) if number > 0.0 && number.is_finite() => {
            Ok((number * 1024f64.powi(power)) as usize)
        }
        _ => Err("expected a size such as 512M or 4G".into()),
    }
}

/// A number from 0 to 1.
pub fn share(text: &str) -> Parsed<f64> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a number from 0 to 1".into())
}

#[cfg(test)]
mod tests {
    use super::generations;

    #[test]
    fn underscores_never_change_a_count() {
        for text in ["1.000_000e9", "1_0.0_0_e8", "0.000_001e1_5", "1_000_000_000", "1_0^9"] {
            assert_eq!(generations(text), Ok(1_000_000_000_u32.into()), "{text}");
        }
        assert_eq!(generations("1.234_567e+6"), Ok(1_234_567_u32.into()));
    }

    #[test]
    fn a_fraction_or_a_misplaced_sign_is_refused() {
        for text in ["1.234_567e5", ".+5e3", "1.-5e3", "1.0.0e3", "._e3", "1e-3", "1.5"] {
            assert!(generations(text).unwrap_err().contains("whole number"), "{text}");
        }
    }
}
