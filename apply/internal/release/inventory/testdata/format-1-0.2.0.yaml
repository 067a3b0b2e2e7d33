apiVersion: v1
binaryData:
  inventory.json.gz: H4sIAAAAAAAA/6yUQW/bOBCF7/srFnPWbkiKFkWdeyh6LdpL4APJGVmsJVIlpTht4P9eyLGrOA2CtsiNfBTe40fNzAPcUco+BmigbIXRjkMBY5qDDztoYC/u9eGrslCAD3kyfX/SpzRTActHJ43wIiH1NNH7GPcZmtsHMKP//DPAmsl1N3dLwt4HhAY+xMU5mIHyaBxBA7mL41mCBjAZH+C4LSDaL+SmF0zNOOYrz3c09vHbQGF61fpAS3RncgcNbFByyYSxTlphVGW14ho154wrt9ECCkhzuH6POUy+h4YrXQvGKsYKIJN6T+nT48nt+YgxVpyXJWPbAgYTzI4SNOA8FNDGNCy7W9jPlszB+Am2x+IZ51PEj+QSvY6HT+gUKl2yUhmmKsbraqOkZaIWrWhluSEFBeRHx/NfTJTjnByt6VJx/tIjPEOxMaV4uJTDLwx/XgCD3yUz0cpCEjXTTmiGrLXcGVbVbWsQWyGcRfYbl+xi3EMDHfXD/7m7WbbNv2Oi/87VXCzredwlg0twnCcXT5fJs3NESAhvQJaJcMVCybF2qOuWMSuYJF0zpnVNrq2lUPTXWDFPF64rlpECLq38BiQ+IN2vKJo4U6ixVMLaqhaVxZpjuZHCSK6xWlBo8mkdGo9koxzq75NwS0dQOOU4lTZ3QeIV7NokBdD96BPli9GK1xq/TKXj9vjPjwAAAP//9BOM5uMEAAA=
data:
  format: "1"
kind: ConfigMap
metadata:
  annotations:
    kubeawait.io/release-holder: terraform-x7k2m9
  labels:
    app.kubernetes.io/managed-by: kubeawait
    kubeawait.io/release: shop
  name: kubeawait-release-shop
  namespace: shop
