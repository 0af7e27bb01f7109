"""The distributions and common statistics of scipy.stats."""

import numpy as np
import quadrille
import scipy


def _freeze(standard, loc, scale):
    def evaluate(function, x):
        points = np.asarray(x) / 1
        return function(points).reshape(points.shape)

    class Distribution:
        def logpdf(self, x):
            return evaluate(lambda z: standard.logPdf(z), np.subtract(x, loc) / scale) - np.log(scale)

        def pdf(self, x):
            return np.exp(self.logpdf(x))

        def cdf(self, x):
            return evaluate(lambda z: standard.cdf(z), np.subtract(x, loc) / scale)

        def sf(self, x):
            return evaluate(lambda z: standard.sf(z), np.subtract(x, loc) / scale)

        def ppf(self, q):
            return loc + scale * evaluate(lambda p: standard.quantile(p), q)

        def isf(self, q):
            return loc + scale * evaluate(lambda p: standard.isf(p), q)

        def interval(self, confidence):
            return self.ppf((1 - confidence) / 2), self.isf((1 - confidence) / 2)

        def mean(self):
            return loc + scale * standard.mean()

        def var(self):
            return scale**2 * standard.variance()

        def std(self):
            return scale * standard.std()

        pmf, logpmf = pdf, logpdf

    return Distribution()


def _call_frozen(freeze, method, args, keywords):
    point, *parameters = args
    return getattr(freeze(*parameters, **keywords), method)(point)


def norm(loc=0, scale=1):
    return scipy.stats._freeze(quadrille.normal(0, 1), loc, scale)


def t(df, loc=0, scale=1):
    return scipy.stats._freeze(quadrille.studentT(df), loc, scale)


def chi2(df, loc=0, scale=1):
    return scipy.stats._freeze(quadrille.chiSquared(df), loc, scale)


def f(dfn, dfd, loc=0, scale=1):
    return scipy.stats._freeze(quadrille.fisherF(dfn, dfd), loc, scale)


def gamma(a, loc=0, scale=1):
    return scipy.stats._freeze(quadrille.gamma(a, 1), loc, scale)


def beta(a, b, loc=0, scale=1):
    return scipy.stats._freeze(quadrille.beta(a, b), loc, scale)


def expon(loc=0, scale=1):
    return scipy.stats._freeze(quadrille.exponential(1), loc, scale)


def binom(n, p, loc=0):
    return scipy.stats._freeze(quadrille.binomial(n, p), loc, 1)


def poisson(mu, loc=0):
    return scipy.stats._freeze(quadrille.poisson(mu), loc, 1)


def zscore(a, axis=0, ddof=0):
    return (a - np.mean(a, axis, keepdims=True)) / np.std(a, axis, ddof=ddof, keepdims=True)


def skew(a, axis=0):
    return np.mean(scipy.stats.zscore(a, axis) ** 3, axis)


def kurtosis(a, axis=0, fisher=True):
    return np.mean(scipy.stats.zscore(a, axis) ** 4, axis) - (3 if fisher else 0)


def sem(a, axis=0, ddof=1):
    return np.std(a, axis, ddof=ddof) / np.sqrt(np.size(a) if axis is None else np.shape(a)[axis])


def rankdata(a):
    values = np.ravel(a)
    ordered = np.sort(values)
    ranks = (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right") + 1) / 2
    return np.where(np.isnan(values).any(), np.nan, ranks)


def pearsonr(x, y):
    correlation, df = np.corrcoef(x, y)[0, 1], len(x) - 2
    statistic = correlation * np.sqrt(df / np.maximum(1 - correlation**2, 0))
    return np._named_tuple("statistic pvalue", correlation, 2 * scipy.stats.t.sf(abs(statistic), df))


def spearmanr(a, b):
    return scipy.stats.pearsonr(scipy.stats.rankdata(a), scipy.stats.rankdata(b))


def linregress(x, y):
    correlation, pvalue = scipy.stats.pearsonr(x, y)
    slope = correlation * np.std(y) / np.std(x)
    error = np.sqrt((1 - correlation**2) * np.var(y) / np.var(x) / (len(x) - 2))
    intercept = np.mean(y) - slope * np.mean(x)
    return np._named_tuple("slope intercept rvalue pvalue stderr", slope, intercept, correlation, pvalue, error)


def ttest_ind(a, b, *, equal_var=True):
    test = quadrille.tTest(np.asarray(a), np.asarray(b), equal_var)
    return np._named_tuple("statistic pvalue", test.statistic(), test.pValue())


def ttest_1samp(a, popmean):
    test = quadrille.tTest(np.asarray(a), float(popmean))
    return np._named_tuple("statistic pvalue", test.statistic(), test.pValue())


def ttest_rel(a, b):
    return scipy.stats.ttest_1samp(np.subtract(a, b), 0)


def f_oneway(*samples):
    pooled = np.concatenate(samples)
    between = sum(len(sample) * (np.mean(sample) - pooled.mean()) ** 2 for sample in samples)
    within = sum(len(sample) * np.var(sample) for sample in samples)
    dfn, dfd = len(samples) - 1, len(pooled) - len(samples)
    statistic = between / dfn / (within / dfd)
    return np._named_tuple("statistic pvalue", statistic, scipy.stats.f.sf(statistic, dfn, dfd))
