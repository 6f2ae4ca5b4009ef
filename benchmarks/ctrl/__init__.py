"""The CTRL-Screener thesis, reproduced. Run: python -m benchmarks.ctrl"""
