// The bundled copy has the types of the package that it came from.
import uPlot from "uplot";
export default uPlot;
