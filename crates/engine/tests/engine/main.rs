//! The engine through its public interface. Expected values come from Microsoft's examples, from
//! hand calculations or from the brute-force `model`.

mod against_model;
mod bounds;
mod cases;
mod changes;
mod clipped;
mod commands;
mod comparing;
mod diagnosing;
mod editing;
mod errors;
mod evidence;
mod extremes;
mod history;
mod layers;
mod lifetimes;
mod lived;
mod measured;
mod model;
mod one_decision;
mod planning;
mod pooling;
mod properties;
mod random;
mod reachable;
mod shifted;
mod support;
mod typed;
mod unsteady;
mod worked;
