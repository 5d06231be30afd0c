//! Holds the importer and the engine against the simulated Azure.

mod checks;
mod joining;
mod product;
mod runner;
mod seeded;
mod simulator;
mod stories;
