//! One colour for each concept on every chart, after Okabe and Ito's colour-blind-safe set.

use plotters::style::RGBColor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concept {
    Demand,
    Billed,
    /// What the 1.5 and 1.25 add.
    Multiplier,
    Refused,
    Reservation,
    /// The second of two things compared: manual, or the other term.
    Alternative,
    Storage,
    Limit,
    Floor,
}

pub(crate) const fn rgb(hex: u32) -> RGBColor {
    RGBColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

impl Theme {
    fn pick(self, light: u32, dark: u32) -> RGBColor {
        rgb(if self == Theme::Light { light } else { dark })
    }

    pub(crate) fn color(self, concept: Concept) -> RGBColor {
        match concept {
            Concept::Demand => self.pick(0x3d97c9, 0x56b4e9),
            Concept::Billed => self.pick(0x2b4acb, 0x9db2ff),
            Concept::Multiplier => self.pick(0xc98500, 0xf0b232),
            Concept::Refused => self.pick(0xd04a02, 0xff7d45),
            Concept::Reservation => self.pick(0x008a64, 0x35cfa2),
            Concept::Alternative => self.pick(0xb4548b, 0xe59bc6),
            Concept::Storage => self.pick(0x7d62c9, 0xb49cf5),
            Concept::Limit => self.pick(0x27303f, 0xe2e7f0),
            Concept::Floor => self.pick(0x7b8698, 0x8a95a8),
        }
    }

    /// A concept's colour as `#rrggbb`, for legends.
    pub fn hex(self, concept: Concept) -> String {
        hex(self.color(concept))
    }

    /// The colour of a heat cell at each of [`Theme::HEAT_STEPS`].
    pub(crate) fn heat(self, step: usize) -> RGBColor {
        let ramp = [(0xe6eef8, 0x1f2b3f), (0xb3cfec, 0x2a4a75), (0x6fa5d9, 0x3f77b5), (0x2f6cb3, 0x86b7ec)];
        ramp.get(step).map_or(self.pick(0x9c2f00, 0xff7d45), |&(light, dark)| self.pick(light, dark))
    }

    /// The use at which each heat colour starts, with its legend.
    pub const HEAT_STEPS: [(f64, &str); 5] =
        [(0.0, "under 30%"), (0.3, "30%"), (0.6, "60%"), (0.8, "80%"), (0.9999, "100%")];

    pub fn heat_hex(self, step: usize) -> String {
        hex(self.heat(step))
    }

    pub(crate) fn grid(self) -> RGBColor {
        self.pick(0xe5e9f0, 0x2a3342)
    }

    pub(crate) fn text(self) -> RGBColor {
        self.pick(0x566173, 0xa5b0c2)
    }

    pub(crate) fn background(self) -> RGBColor {
        self.pick(0xffffff, 0x161c27)
    }
}

fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
