package dev.quadrille.plot.axis;

/** The extents of a layer's data along x and y. */
public record DataBounds(Extent x, Extent y) {
    public DataBounds union(DataBounds other) {
        return new DataBounds(x.union(other.x), y.union(other.y));
    }
}
