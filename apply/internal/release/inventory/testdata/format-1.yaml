apiVersion: v1
binaryData:
  inventory.json.gz: H4sIAAAAAAACA42QzVLDIBSF9z4G604FQkLIVp9AZ9w4Lvi5MdgUEEir7fTdJdVpqwund3fP/TnfnD3aQEzWO9ShqqdSaIIWKMTJWfdatBX9ENt3roro1RvonFD3vEcy2KfTnQwh3W7mu5V1pgj3EEb/uQaXi+bkGlKQGsogDT78SKXbwvx2kGkoTW0YYZhKpZmikjdKcCKMIAQTrmtBy2aBuiQ6LP5wXCI8go7wv725cOeGiwpXXGLeYNI2NWcK05b2tGdVDbxspu+PXY4TFBZIfooazu6ME3IFZFRSL+WUBx/tTuYiLldtWlr/K8G7cUoZ4oMf4QzsR3MmFkAwN8JUnCrVtLRRpiWmqhmVrATXzCiQbQRzQj6SBbZud5nqMp9ctiPqCBctxXMtUA/umJTmsd44ZtDh5XDzBYFS/TkkAgAA
data:
  format: "1"
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: kubeawait
    kubeawait.io/release: shop
  name: kubeawait-release-shop
  namespace: shop
