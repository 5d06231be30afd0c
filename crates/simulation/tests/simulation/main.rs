//! Holds the importer and the engine against the simulated Azure.

mod as_it_was;
mod checks;
mod joining;
mod pooled;
mod product;
mod runner;
mod seeded;
mod simulator;
mod stories;
mod turns;
