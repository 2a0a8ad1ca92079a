2027-01-02 18:21:44 [FATAL] This fastdup version is deprecated, please reinstall from pypi using `pip install fastdup`
2027-01-02 18:22:54 [FATAL] This fastdup version is deprecated, please reinstall from pypi using `pip install fastdup`
