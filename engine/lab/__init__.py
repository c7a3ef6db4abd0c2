"""Training on a lab's own recordings and corrections. `build.build` runs it all.

`examples` and `dataset` say what is learned from, `encoding` runs the frozen layers once, `learners` holds what is
trained, `fitting` the trainer, and `card` what came of it.
"""
