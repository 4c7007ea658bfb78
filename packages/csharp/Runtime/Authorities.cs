#nullable enable
using System;
using System.Linq;
using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text.RegularExpressions;

namespace Leadshot
{
    /// <summary>Trusts only the given root authorities, for which .NET Standard 2.1 has no setting.</summary>
    sealed class Authorities
    {
        const string ServerAuthentication = "1.3.6.1.5.5.7.3.1";

        readonly X509Certificate2[] roots;
        readonly string host;

        public Authorities(string pem, string host)
        {
            this.host = host;
            roots = Regex.Matches(pem, "-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----")
                .Cast<Match>()
                .Select(match => new X509Certificate2(Convert.FromBase64String(match.Groups[1].Value)))
                .ToArray();
            if (roots.Length == 0) throw new ArgumentException("CaCert has no PEM certificate.");
        }

        public bool Trust(object sender, X509Certificate? leaf, X509Chain? presented, SslPolicyErrors errors)
        {
            // The chain is judged again below. Any other error stands.
            if (leaf == null || (errors & ~SslPolicyErrors.RemoteCertificateChainErrors) != 0) return false;
            using var certificate = new X509Certificate2(leaf.GetRawCertData());
            // Mono does not report a wrong name once it has found the chain untrusted.
            if (!HostName.IsIn(certificate, host)) return false;
            using var chain = new X509Chain();
            X509ChainPolicy policy = chain.ChainPolicy;
            policy.RevocationMode = X509RevocationMode.NoCheck;
            policy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
            policy.ApplicationPolicy.Add(new Oid(ServerAuthentication));
            policy.ExtraStore.AddRange(roots);
            if (presented != null) policy.ExtraStore.AddRange(presented.ChainPolicy.ExtraStore);
            if (!chain.Build(certificate)) return false;
            byte[] top = chain.ChainElements[chain.ChainElements.Count - 1].Certificate.RawData;
            return roots.Any(root => root.RawData.SequenceEqual(top));
        }
    }
}
